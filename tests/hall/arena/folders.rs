//! Folders as a school's system gives them, and files as students save them.

use super::*;

#[tokio::test]
async fn what_cannot_be_a_class_is_refused_and_what_cannot_be_a_bot_gets_its_cause() {
    let db = Db::file();
    db.write("class.zip", "PK");
    db.write("empty/.DS_Store", "");
    db.refuses("arena pig class.zip @rookie @shark", "unpack it first").await;
    db.refuses("arena pig clas @rookie @shark", "no file, folder or installed command clas").await;
    db.refuses("arena pig clas/* @rookie @shark", "no file, folder").await;
    db.refuses("arena pig empty @rookie @shark", "empty is empty").await;

    let files: [(&str, &[u8], &str); 10] = [
        ("notes.ipynb", b"{}", "Export it as a .py file"),
        ("late.zip", b"PK", "Unpack it first"),
        ("bot.c", b"int main;", "Compile it first"),
        ("bot.exe", b"MZ", "for Windows"),
        ("compiled", b"\x7fELF", "chmod +x"),
        ("Bot.java", b"\xef\xbb\xbfclass Bot {}", "byte order mark"),
        ("wide.py", b"\xff\xfe#\0", "saved as UTF-16LE"),
        (".hidden", b"", "It is no program"),
        ("packed/bot.zip", b"PK", "It holds no program. bot.zip: It is an archive"),
        ("two/a.py", b"", "several programs, such as a.py and b.py"),
    ];
    for (file, content, _) in files {
        db.write(&format!("class/{file}"), content);
    }
    for file in ["two/b.py", ".DS_Store", "._Bot.java", "Thumbs.db", "__MACOSX/._bot.py"] {
        db.write(&format!("class/{file}"), "");
    }
    for file in ["flat/ada.py", "flat/liar.ipynb", "wrapped/all/a/a.txt", "wrapped/all/b/b.txt"] {
        db.write(file, STARTER);
    }
    for class in ["flat", "wrapped"] {
        assert_eq!(rows(&db, &["pig", class, "--wrap=true"]).await.len(), 2, "{class}");
    }
    // The second is what `cmd` passes on.
    for argument in ["class", "class/*"] {
        let rows = rows(&db, &["pig", argument, "@rookie", "@shark", "--matches", "2"]).await;
        assert_eq!(rows.len(), files.len() + 2);
        for (file, _, cause) in files {
            let bot = format!("class/{}", file.split('/').next().unwrap());
            assert!(trouble(&rows, &bot).contains(cause), "{}", row(&rows, &bot));
        }
    }
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn a_subfolder_is_one_bot_that_runs_in_it_and_is_named_by_it() {
    let db = Db::file();
    let with_data = format!("open('edge.txt').read()\n{STARTER}");
    let with_helper = format!("import helper\n{STARTER}");
    for (file, content) in [
        ("Ada_101_file/bot.py", STARTER),
        ("Ada_101_file/liar.py", STARTER),
        ("Ada_101_file/main.py", "print('Hi')"),
        ("Ada_101_file/final/bot.py", STARTER),
        ("Ada_101_file/notes.ipynb", "{}"),
        ("data/player.py", &with_data),
        ("data/edge.txt", "0.5"),
        ("zipped/inner/play.py", &with_helper),
        ("zipped/inner/helper.py", "import socket"),
        ("zipped/inner.zip", "PK"),
        ("zipped/README.md", ""),
        ("notepad.py.txt", STARTER),
        ("random.py", STARTER),
        ("flat.py", &with_helper),
        ("helper.py", ""),
        ("part.py", "def decide(hand: Hand): pass"),
    ] {
        db.write(&format!("download/{file}"), content);
    }
    std::os::unix::fs::symlink("download", db.folder.path().join("class")).unwrap();
    let all = rows(&db, &["liar", "class", "@shark", "--matches", "2"]).await;
    let players = ["Ada_101_file", "data", "zipped", "notepad.py.txt", "random.py"];
    for bot in players {
        let row = row(&all, &format!("class/{bot}"));
        assert!(row["matches"] == 10 && row["name"] == bot.split('.').next().unwrap(), "{row}");
    }
    for (bot, words) in [
        ("Ada_101_file", "also has final, liar.py, main.py, notes.ipynb, which"),
        ("flat.py", "'helper'. A bot of several files needs a folder"),
        ("flat.py", "give --trust"),
        ("helper.py", "needs a folder"),
        ("part.py", "paste it into a starter"),
    ] {
        assert!(trouble(&all, &format!("class/{bot}")).contains(words), "{bot}: {all:?}");
    }
    let alone = rows(&db, &["liar", "class/data", "@shark", "--matches", "2"]).await;
    assert_eq!(row(&alone, "class/data")["matches"], 2);
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn a_start_that_takes_too_long_names_its_limit_and_keeps_what_was_printed() {
    let db = Db::file();
    db.write("hangs.py", "print('thinking')\nimport time\ntime.sleep(999)");
    for (limit, words) in
        [("--start-seconds", "within 3 seconds of its start"), ("--seconds", "arena ended")]
    {
        let rows = rows(&db, &["pig", "hangs.py", "@shark", limit, "3", "--logs", "logs"]).await;
        let said = trouble(&rows, "hangs.py");
        assert!(said.contains(words) && said.ends_with(&format!("raise {limit}.")), "{said}");
        let log = std::fs::read_to_string(db.folder.path().join("logs/hangs.log")).unwrap();
        assert_eq!(log, "thinking\n");
    }
}

#[tokio::test]
#[ignore = "needs python3"]
async fn python_is_found_as_py_behind_a_stub_and_prints_emoji_in_any_locale() {
    let db = Db::file();
    let python =
        said(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).await;
    write_program(&db, "path/python", "#!/bin/sh\nexit 49");
    write_program(&db, "path/py", &format!("#!/bin/sh\nexec '{}' \"$@\"", python.trim()));
    db.write("bot.py", format!("import sys\nassert sys.flags.utf8_mode\nprint('🎲')\n{STARTER}"));
    db.write("bot.js", "");
    let mut command =
        arena(&db, &["pig", "bot.py", "bot.js", "@shark", "--trust", "--matches", "2"]);
    command.env("PATH", db.folder.path().join("path")).env("LC_ALL", "C").env("PYTHONUTF8", "0");
    let said = said(&mut command).await;
    assert!(said.contains("bot.js: It needs node") && !said.contains("bot.py:"), "{said}");
}

#[tokio::test]
#[ignore = "needs node"]
async fn the_code_that_a_class_has_handed_in_meets_in_the_arena() {
    let db = Db::file();
    let server = db.serve().await;
    let code =
        "const fail = 1, main = 2;\nconst decide = (hand) => hand.bids.length ? 'liar' : '1 2';";
    for login in ["Ada hunter2", "Ben hunter2"] {
        crate::saved_code::Author::of(&server, login).await.hand_in(&server, "v", code).await;
    }
    server.bot("Cy hunter2").await;
    assert!(db.run("admin code liar --output final").await.contains("Handed in nothing: Cy."));
    let rows = rows(&db, &["liar", "final", "--matches", "40"]).await;
    for name in ["final/Ada.js", "final/Ben.js"] {
        assert!(
            row(&rows, name)["score"].is_number() && trouble(&rows, name).is_empty(),
            "{rows:?}"
        );
    }
}
