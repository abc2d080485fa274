use std::collections::HashMap;

use super::*;
use crate::player::{Name, Players};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn read(file: impl AsRef<[u8]>) -> Result<ClassList, Vec<String>> {
    let list = parse(file.as_ref(), &Options::default()).map_err(|fault| vec![fault])?;
    if list.faults.is_empty() { Ok(list) } else { Err(list.faults) }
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
        "username,first name,last name\nmj17,Mary,Jane\njk18,José,\n",
        "username,Grade\nMary_Jane,1\nJosé,2\n",
        "Student,ID,Quiz\n,,Manual\n  Points Possible,,10\n\"Jane, Mary\",1,9\nJosé,2,8\n\"Student, Test\",3,\n",
        "Teachers\nName,Email\nMr X,x@example.org\nStudents (2)\nEmail,Name\n,Mary Jane\nGroup B\n,José\n",
        "Name,Role\nMr X,Teacher\nMary Jane,Student\nJosé,Student\nAverage,\n",
        "Name,Email,Group\nMary Jane,m@example.org,A\nJosé,,A\nMary Jane,m@example.org,B\n",
    ];
    let others = [
        b"Student name\tYear\nMary Jane\t7\nJos\xe9\t7\n".to_vec(),
        utf16("\u{feff}name\tx\r\nMary Jane\t1\r\nJosé\t2\r\n", u16::to_le_bytes),
        utf16("\u{feff}Mary Jane\nJosé", u16::to_be_bytes),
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
        let list = parse(file.as_bytes(), &Options { columns, ..Options::default() }).unwrap();
        assert_eq!(names(&list), [expected]);
    }
}

#[test]
fn identifying_columns_are_kept_as_text_and_marks_are_not() {
    let list = read(
        "No.,Name,ID number,Group project,Section,Grade,Email essay (4),Admission No\n\
         1,Ada,=\"01006\",9,A,B,7,5120\n",
    )
    .unwrap();
    let kept: Vec<_> = list.students[0].entry.details.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(kept, ["Ada", "01006", "A", "5120"]);
}

#[test]
fn a_legacy_encoding_is_named_with_a_sample_and_can_be_given() {
    for (label, text, is_clear) in [
        ("windows-1251", "Ольга\nТимур\nИрина\n", true),
        ("windows-1252", "Søren\nJörg\nZoë\nO’Brien\nSimões\n", true),
        ("windows-1253", "Μαρία\nΝίκος\nΕλένη\n", true),
        ("windows-1250", "Gergő\nSzűcs\n", false),
        ("shift_jis", "山田\n佐藤\n", false),
    ] {
        let encoding = Encoding::for_label(label.as_bytes());
        let bytes = encoding.unwrap().encode(text).0;
        let written = |list: ClassList| {
            list.students.iter().map(|it| format!("{}\n", it.written)).collect::<String>()
        };
        let guessed = read(&bytes).unwrap();
        assert!(
            guessed.notes[0].contains("--encoding")
                && guessed.notes[0].contains(&guessed.students[0].written)
        );
        assert!(!is_clear || written(guessed) == text, "{text}");
        assert_eq!(
            written(parse(&bytes, &Options { encoding, ..Options::default() }).unwrap()),
            text
        );
    }
}

/// A table as a spreadsheet might save it, in each way that must make no difference.
fn savings(table: &str) -> Vec<String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(table.as_bytes());
    let rows: Vec<_> = reader.records().flatten().collect();
    let header = Sheet::read(table.as_bytes(), &Options::default()).unwrap().header.unwrap();
    let mut all = Vec::new();
    for (delimiter, end) in [(",", "\r\n"), (";", "\n"), ("\t", "\r")] {
        let empty = delimiter.repeat(rows[header].len() - 1) + end;
        for (case, title, gap) in [
            (str::to_uppercase as fn(&str) -> String, "Term 2 marks", ""),
            (str::to_lowercase, "", &*empty),
        ] {
            let line = |(at, row): (usize, &csv::StringRecord)| {
                let quote = |it: &str| {
                    if it.contains(delimiter) { format!("\"{it}\"") } else { it.to_owned() }
                };
                let line = row.iter().map(quote).collect::<Vec<_>>().join(delimiter);
                format!("{}{end}{gap}", if at == header { case(&line) } else { line })
            };
            all.push(format!(
                "{title}{empty}{}",
                rows.iter().enumerate().map(line).collect::<String>()
            ));
        }
    }
    all
}

#[test]
fn a_list_gives_its_students_and_columns_however_it_is_saved() {
    for (table, expected, kept) in [
        (
            "SIS ID,First Name,Last Name,Password\n51001,Noa,Berg,Aut@mn7\n",
            "Noa_Berg",
            "51001, Noa, Berg",
        ),
        (
            "sourcedId,role,username,givenName,familyName\nx-71,student,nberg,Noa,Berg\nx-72,guardian,kberg,Kay,Berg\nx-73,administrator,jo,Jo,Fox\n",
            "Noa_Berg",
            "x-71, nberg, Noa, Berg",
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#0071,#nb71,Berg,Noa,#\n",
            "Noa_Berg",
            "#0071, #nb71, Berg, Noa",
        ),
        (
            "LastName,FirstName,ID\n  Points Possible,,\nBerg,Noa,71\nStudent,Test,72\n",
            "Noa_Berg",
            "Berg, Noa, 71",
        ),
        ("Robotics 8C\nFirst name\nNoa\nEli\n", "Noa Eli", "Noa"),
        ("Name\n\"Berg, Noa (she, her)\"\n\"Fox, Eli J.\"\n", "Noa_Berg Eli_J_Fox", "Noa Berg"),
        ("Name,Role\nNoa,Member\nMr X,Owner\n", "Noa", "Noa"),
        (
            "Student,ID,Quiz\n,,Manual\n\"Berg, Noa\",1,9\n\"Student, Test\",3,\n",
            "Noa_Berg",
            "Berg, Noa, 1",
        ),
        ("Naam,Voornaam\nBerg,Noa\n", "Noa_Berg", "Berg, Noa"),
    ] {
        for file in savings(table).into_iter().chain([table.to_owned()]) {
            let list = read(&file).unwrap_or_else(|faults| panic!("{file:?}: {faults:?}"));
            let texts: Vec<_> = list.students[0].entry.details.iter().map(|it| &*it.text).collect();
            assert_eq!(
                (&*names(&list).join(" "), &*texts.join(", ")),
                (expected, kept),
                "{file:?}"
            );
        }
    }
}

#[derive(Default)]
struct School {
    enrolled: Vec<Enrolled>,
    players: Players,
    said: String,
}

impl School {
    fn with(file: &str) -> Self {
        let mut school = Self::default();
        school.import(file);
        school
    }

    /// The new names, or "refused".
    fn import_with(&mut self, file: &str, choices: &Choices) -> String {
        let list = read(file).unwrap();
        let Ok(import) = plan(&list.students, &self.enrolled, &mut self.players, choices)
            .map_err(|faults| self.said = faults.join("\n"))
        else {
            return "refused".to_owned();
        };
        self.said = [list.notes, import.notes].concat().join("\n");
        for updated in import.updated {
            self.enrolled.iter_mut().find(|it| it.name == updated.name).unwrap().entry =
                updated.entry;
        }
        let names: Vec<_> = import.new.iter().map(|it| it.name.to_string()).collect();
        self.enrolled.extend(import.new);
        names.join(" ")
    }

    fn import(&mut self, file: &str) -> String {
        self.import_with(file, &Choices::new())
    }

    fn rows(&self) -> Vec<String> {
        self.enrolled.iter().map(|it| format!("{}: {}", it.name, it.entry.in_words())).collect()
    }
}

#[test]
fn one_rule_says_who_is_the_same_student() {
    for (first, second, new) in [
        (
            "name,School ID,id\nAl Ray,9001,1001\n",
            "name,School ID,id\nAl Rey,9001,1002\n",
            "Al_Rey",
        ),
        ("Maximilian Schwarzenberger\n", "Maximilian Schwarzenegger\n", "Maximilian_S_2"),
        ("Al\nAl\n", "Bo\nAl\nAl\nAl\n", "Bo Al_3"),
        ("name,id\nAl,01001\nAl,1002\n", "name,id\nAl,1003\nAl,1002\nAl,1001\n", "Al_3"),
        ("name,group\nAl,A\nAl,B\n", "name,group\nAl,B\nAl,A\n", ""),
        ("id,name\n1,Al\n2,Cy\n", "id,name\n1,Al\n2,Bo\n3,Cy\n", "Bo"),
        (
            "name,email\nAl Ray,rays@example.org\n",
            "name,email\nBo Ray,rays@example.org\n",
            "Bo_Ray",
        ),
        ("name,email\nAl,a@example.org\n", "name,email\nAl,b@example.org\n", "Al_2"),
        ("name,id,email\nAl,1001,a@example.org\n", "name,id,email\nAl,1001,b@example.org\n", ""),
        ("first name,last name,username\nAl,Ray,aray\n", "username\naray\n", ""),
        ("name,id\nAl Ray,1001\n", "name,id\nAl Fox,1001\n", "refused"),
        ("name,group\nAl,9A\n", "name,group\nAl,9B\n", "refused"),
        (
            "name,id,email\nAl,1001,a@example.org\n",
            "name,id,email\nAl,1002,a@example.org\n",
            "refused",
        ),
        ("name,id\nAl,1001\nAl,1002\n", "Al\n", "refused"),
        ("Al\n", "name,id\nAl,1001\nAl,1002\n", "refused"),
    ] {
        let mut school = School::with(first);
        assert_eq!(school.import(second), new, "{second}");
        if new != "refused" {
            assert_eq!([second, first].map(|it| school.import(it)), ["", ""], "{second}");
        }
    }
}

#[test]
fn a_conflict_shows_both_rows_and_either_choice_lasts() {
    let (first, second) = ("name,id\nAl Ray,1001\n", "name,id\nAl Fox,1001\n");
    for (choice, rows) in [
        (Some(Name::stored("al_ray")), &["Al_Ray: Al Fox, 1001"][..]),
        (None, &["Al_Ray: Al Ray, 1001", "Al_Fox: Al Fox, 1001"]),
    ] {
        let mut school = School::with(first);
        school.import(second);
        let wanted = ["Al Fox, 1001", "Al Ray, 1001", "--same 2=Al_Ray", "--new 2"];
        assert!(wanted.iter().all(|it| school.said.contains(it)), "{}", school.said);
        school.import_with(second, &HashMap::from([(2, choice)]));
        assert_eq!(school.import(second), "");
        assert_eq!(school.rows(), rows);
    }
}

#[test]
fn an_import_keeps_what_it_knows_and_says_what_it_changed() {
    let mut school = School::with(
        "Name,ID,Email,Class\nAl,0071,al@example.org,A\nBo,310000000072,bo@example.org,A\n",
    );
    school.import("NAME;id;Email;Class\nAL;71;al@example.org;B\nBo;3,1E+11;;A\n");
    assert_eq!(
        school.rows(),
        ["Al: Al, 0071, al@example.org, B", "Bo: Bo, 310000000072, bo@example.org, A"]
    );
    assert!(school.said.contains("rounded numbers under \"id\", as to 3,1E+11"), "{}", school.said);
    assert!(
        school.said.ends_with("line 2: for Al, \"Class\" was \"A\", and is now \"B\""),
        "{}",
        school.said
    );
}

#[test]
fn only_those_of_the_same_class_are_missed() {
    let mut school = School::with("Al\nBo\nCy\n");
    school.import("Di\nEd\n");
    assert!(!school.said.contains("No longer"));
    for _ in 0..2 {
        school.import("Al\nCy\nEd\n");
        assert!(school.said.contains("not removed: Bo."), "{}", school.said);
    }
    let mut school = School::with("name,class\nAl,A\nBo,A\nCy,B\n");
    school.import("name,class\nAl,A\n");
    assert!(school.said.contains("not removed: Bo."), "{}", school.said);
}

#[test]
fn a_file_comes_back_as_it_was_with_more_columns() {
    let filled = |bytes: &[u8]| {
        let list = parse(bytes, &Options { needs_no_names: true, ..Options::default() }).unwrap();
        let cells = HashMap::from([(list.students[0].line, vec!["7".to_owned(), String::new()])]);
        list.sheet.with_columns(&["x".to_owned(), "y".to_owned()], &cells)
    };
    for (file, expected) in [
        (
            "\u{feff}Student,\"ID\",Note\r\n Points Possible\r\n\"Ray, Al\",0071,\"a\r\nb\"\r\n\r\nBo,2,=1",
            "\u{feff}Student,\"ID\",Note,x,y\r\n Points Possible,,,,\r\n\"Ray, Al\",0071,\"a\r\nb\",7,\r\n\r\nBo,2,=1,,",
        ),
        (
            "sep=;\nTitle\nOrgDefinedId;End-of-Line Indicator;\n#0071;#;\n",
            "sep=;\nTitle\nOrgDefinedId;x;y;End-of-Line Indicator;\n#0071;7;;#;\n",
        ),
    ] {
        assert_eq!(filled(file.as_bytes()).unwrap(), expected.as_bytes());
        let marked = |text: &str| {
            utf16(&format!("\u{feff}{}", text.trim_start_matches('\u{feff}')), u16::to_le_bytes)
        };
        assert_eq!(filled(&marked(file)).unwrap(), marked(expected));
        assert!(filled(expected.as_bytes()).unwrap_err().contains("column x already"));
    }
    assert_eq!(filled(b"Name\tID\rJos\xe9\t1\r").unwrap(), b"Name\tID\tx\ty\rJos\xe9\t1\t7\t\r");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn any_list_that_goes_in_is_recognised_when_it_comes_again(
        file in "(Name,ID,Class|Nom;Prénom;Email|First name)\r?\n((Al|Bo|é \\(|\"|1001|1002|a@b|[,;]){1,6}\r?\n){1,5}",
    ) {
        if let Ok(list) = read(&file) {
            proptest::prop_assert!(list.sheet.with_columns(&["x".to_owned()], &HashMap::new()).is_ok());
            proptest::prop_assert_eq!(School::with(&file).import(&file), "");
        }
    }
}
