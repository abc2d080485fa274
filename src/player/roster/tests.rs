use super::*;
use crate::player::Players;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn read(file: impl AsRef<[u8]>) -> Result<ClassList, Vec<String>> {
    parse(file.as_ref(), &Options::default())
}

fn names(list: &ClassList) -> Vec<&str> {
    list.students.iter().map(|it| it.name.as_str()).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_names() {
    let texts = [
        "Mary Jane\nJosé\n",
        "Name,Preferred name\nMary Jane,May\nJosé,\n",
        "Naam;Voornaam\nJane;Mary\n;José\n",
        "Teacher:\nMr X\nName,Email\nMary Jane,\nJosé,\n",
        "Student,First name,Last name\n100234,Mary,Jane\n100235,José,\n",
        "Mary Jane <m@example.org>\nJosé\n",
        "name\n\"Jane, Jr., Mary\"\nJosé\n",
        "2. Participants\nName,Email\nMary Jane,m@example.org\nJosé,j@example.org\n3. Activities\nName,Joined,Email\nJosé,9:00,j@example.org\n",
        "\u{feff}Mary Jane\r\n\r\n  José  ",
        "Mary\u{a0}Jane,,\r,,\rJosé,,\r",
        "Class 7B\n\nName\nMary  Jane\nJosé\n",
        "Class 7B\nJane, Mary\nJosé\n",
        "First name\nMary Jane\nJosé\n",
        "id,name,note\n1,\"Mary Jane\",\"a, b\nc\"\n2, \"José\" ,\n",
        "sep=;\nClass 7B, maths;;\n;;\nNr; NAME ;Mark\n1;Mary Jane;1,5\nNr;NAME;Mark\n2;José;2\n",
        "Students\nLast_Name,E-mail,First Name\nJane,m@example.org,Mary\n,j@example.org,José\n",
        "Name;Vorname\nJane;Mary\n;José\nAnzahl: 2;\n",
        "Name,First name\nMary Jane,Mary\nJosé,\nTotal: 2,\n",
        "Nom\tPrénom\nJane\tMary\n\tJosé\n",
        "username,first name,last name\nMary_Jane,M,J\nJosé,J,K\n",
        "Student,ID,Quiz\n,,Manual\n  Points Possible,,10\n\"Jane, Mary\",1,9\nJosé,2,8\n\"Student, Test\",3,\n",
        "Teachers\nName,Email\nMr X,x@example.org\nStudents (2)\nEmail,Name\n,Mary Jane\nGroup B\n,José\n",
        "Name,Role\nMr X,Teacher\nMary Jane,Student\nJosé,Student\nAverage,\n",
        "Name,Email,Group\nMary Jane,m@example.org,A\nJosé,,A\nMary Jane,m@example.org,B\n",
    ];
    let others = [
        b"Student name\tYear\nMary Jane\t7\nJos\xe9\t7\n".to_vec(),
        utf16("\u{feff}name\tx\r\nMary Jane\t1\r\nJosé\t2\r\n", u16::to_le_bytes),
        utf16("\u{feff}Mary Jane\nJosé", u16::to_be_bytes),
        utf16("Mary Jane\nJosé", u16::to_le_bytes),
    ];
    for file in texts.map(|it| it.as_bytes().to_vec()).into_iter().chain(others) {
        let list =
            read(&file).unwrap_or_else(|faults| panic!("{}: {faults:?}", file.escape_ascii()));
        assert_eq!(names(&list), ["Mary_Jane", "José"], "{}", file.escape_ascii());
    }
}

#[test]
fn a_student_who_reads_like_something_else_is_kept() {
    for (file, expected) in [
        ("Ada\nNimi\nTa\nteacher\nCarl\n", &["Ada", "Nimi", "Ta", "teacher", "Carl"][..]),
        ("Last name,First name\nDate,Kimiko\n山田,太郎\n", &["Kimiko_Date", "山田_太郎"]),
        ("Team 1\nTeam 2\nReds\n", &["Team_1", "Team_2", "Reds"]),
        ("Nombre,Primer apellido,Segundo apellido\nAna,Gil,Paz\n", &["Ana_Gil_Paz"]),
    ] {
        assert_eq!(names(&read(file).unwrap()), expected);
    }
    assert!(read("Ada,Student\nBo,Student\n").is_err());
}

#[test]
fn every_fault_is_reported_with_its_line() {
    for (file, expected) in [
        (
            "id,name\n1,\n2,Ada,Lovelace\n",
            &["line 2: The name is missing", "line 3: It has more cells"][..],
        ),
        ("name,note\nAda,\"oops\nBo,\n", &["line 2: A quotation mark"]),
        ("Ada;Lovelace\n", &["line 1: It has more than a name"]),
        (
            "Ada\r\n\r\nNguy?n\r\n***\r\n",
            &["line 3: \"Nguy?n\" has lost letters", "line 4: \"***\" is no name"],
        ),
        ("name\n\n", &["There are no names"]),
        ("PK\x03\x04", &["This is a workbook"]),
    ] {
        let faults = read(file).unwrap_err();
        let matches = faults.iter().zip(expected).all(|(fault, start)| fault.starts_with(start));
        assert!(matches && faults.len() == expected.len(), "{file:?}: {faults:?}");
    }
}

#[test]
fn columns_can_be_chosen_by_heading_or_by_number() {
    for (file, columns, expected) in [
        ("identifier,name\ns1001,\n", &["Identifier"][..], "s1001"),
        ("x,y\nLovelace,Ada\n", &["y", "x"], "Ada_Lovelace"),
        ("Ada,Lovelace,student\n", &["1", "2"], "Ada_Lovelace"),
        ("Lovelace,Ada\n", &["2", "1"], "Ada_Lovelace"),
        ("id,Email\n7,ada@example.org\n", &["2"], "ada"),
    ] {
        let columns = columns.iter().map(|it| it.to_string()).collect();
        let list = parse(file.as_bytes(), &Options { columns, encoding: None }).unwrap();
        assert_eq!(names(&list), [expected]);
    }
}

#[test]
fn identifying_columns_are_kept_as_text_and_marks_are_not() {
    let list = read(
        "Name,ID number,Group project,Section,Grade,Email essay (4)\nAda,=\"01006\",9,A,B,7\n",
    )
    .unwrap();
    let kept: Vec<_> = list.students[0].entry.details.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(kept, ["Ada", "01006", "A"]);
}

#[test]
fn a_legacy_encoding_is_read_rightly_or_not_at_all() {
    for (label, text, is_clear) in [
        ("windows-1251", "Ольга\nТимур\nИрина\n", true),
        ("windows-1252", "Søren\nJörg\nZoë\nO’Brien\nSimões\n", true),
        ("windows-1253", "Μαρία\nΝίκος\nΕλένη\n", true),
        ("windows-1250", "Gergő\nSzűcs\n", false),
        ("windows-1250", "Paweł\nZieliński\n", false),
        ("windows-1254", "Ayşe\nYılmaz\n", false),
        ("windows-1257", "Eglė\n", false),
        ("macintosh", "Jörg\nJosé\n", false),
        ("shift_jis", "山田\n佐藤\n", false),
    ] {
        let encoding = Encoding::for_label(label.as_bytes());
        let bytes = encoding.unwrap().encode(text).0;
        let written = |list: ClassList| {
            list.students.iter().map(|it| format!("{}\n", it.written)).collect::<String>()
        };
        match read(&bytes) {
            Ok(list) => assert_eq!(written(list), text),
            Err(faults) => assert!(!is_clear && faults[0].contains("--encoding"), "{text}"),
        }
        assert_eq!(
            written(parse(&bytes, &Options { encoding, columns: Vec::new() }).unwrap()),
            text
        );
    }
}

/// The names for a second list, with a `+` before each new one.
fn after(first: &str, second: &str) -> Vec<String> {
    let (first, mut players) = (read(first).unwrap().students, Players::default());
    let outcomes = assign_names(&first, &[], &mut players);
    let enrol = |(student, outcome): (Student, Outcome)| match outcome {
        Outcome::New(name) => Enrolled { name, entry: student.entry },
        known => panic!("{known:?}"),
    };
    let enrolled: Vec<_> = first.into_iter().zip(outcomes).map(enrol).collect();
    let word = |outcome| match outcome {
        Outcome::New(name) => format!("+{name}"),
        Outcome::Known(name, _) => name.to_string(),
    };
    assign_names(&read(second).unwrap().students, &enrolled, &mut players)
        .into_iter()
        .map(word)
        .collect()
}

#[test]
fn a_second_import_adds_only_latecomers() {
    assert_eq!(
        after("name,School ID,id\nAl Ray,9001,1001\n", "name,School ID,id\nAl Rey,9001,1002\n"),
        ["+Al_Rey"]
    );
    assert_eq!(
        after("Maximilian Schwarzenberger\n", "Maximilian Schwarzenegger\n"),
        ["+Maximilian_S_2"]
    );
    assert_eq!(after("Al\nAl\n", "Bo\nAl\nAl\nAl\n"), ["+Bo", "Al", "Al_2", "+Al_3"]);
    assert_eq!(
        after("name,id\nAl,01001\nAl,1002\n", "name,id\nAl,1003\nAl,1002\nAl,1001\n"),
        ["+Al_3", "Al_2", "Al"]
    );
    assert_eq!(after("name,group\nAl,A\nAl,B\n", "name,group\nAl,B\nAl,A\n"), ["Al_2", "Al"]);
    assert_eq!(after("id,name\n1,Al\n2,Cy\n", "id,name\n1,Al\n2,Bo\n3,Cy\n"), ["Al", "+Bo", "Cy"]);
    assert_eq!(
        after("id,name\n1001,Al Ray\n1002,Cy\n", "id,name\n1001,Al Rey\n1002,Bo\n"),
        ["Al_Ray", "+Bo"]
    );
}
