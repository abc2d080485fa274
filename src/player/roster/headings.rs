//! What schools call the columns and rows of a list.

const WHOLE: &str = "\
    name|names|full name|student|\
    students|pupil|pupil name|pupils name|pupil s name|student s name|learner|learner name|\
    participant|display name|fullname|schüler|schülerin|schüler in|élève|nom complet|\
    nom et prénom|nom prénom|alumno|alumno a|estudiante|nombre completo|nombre y apellidos|\
    apellidos y nombre|aluno|nome completo|naam|leerling|navn|namn|nimi|imię i nazwisko|фио|\
    ученик|氏名|名前|姓名|이름|성명|họ và tên|họ tên|ad soyad|adı soyadı";
const GIVEN: &str = "\
    first name|firstname|first|given name|given names|givenname|forename|forenames|\
    legal forename|primer nombre|vorname|vornamen|rufname|prénom|prenom|nombre|nombres|nome|\
    voornaam|fornavn|förnamn|etunimi|imię|jméno|keresztnév|имя|ім я|名|tên|ad|adı";
const CALLED: &str = "preferred name|preferred forename|known as|roepnaam";
const FAMILY: &str = "\
    last name|lastname|last|surname|legal surname|family name|familyname|nachname|\
    familienname|nom|nom de famille|apellido|apellidos|apellido s|cognome|sobrenome|apelido|\
    achternaam|efternavn|etternavn|efternamn|primer apellido|segundo apellido|\
    apellido paterno|apellido materno|sukunimi|nazwisko|příjmení|vezetéknév|фамилия|прізвище|\
    姓|họ|soyad|soyadı";

/// A heading is kept if it has one of these words, and otherwise only [`FILLERS`]. So `Group` is
/// kept, and `Group project`, which holds marks, is not.
const IDENTIFIERS: &str = "\
    id|identifier|email|mail|emailaddress|username|userid|studentid|login|number|upn|\
    orgdefinedid|sourcedid|\
    matriculation|matrikelnummer|schülernummer|nummer|anmeldename|benutzername|courriel|\
    identifiant|numéro|correo|número|matrícula|matricola|studentnummer|stamnummer|adno|\
    albumu|mailadres|postadress|post|leerlingnummer|почта|логин|学籍番号|メールアドレス|学号|邮箱|학번";
const GROUPS: &str = "\
    group|groups|class|section|sections|period|form|year|homeroom|cohort|team|klasse|gruppe|\
    gruppen|kurs|classe|groupe|groupes|grupo|grupos|clase|turma|klas|klasa|gruppi|groep|\
    klass|класс|группа|группы|クラス|組|班级|반";
const FILLERS: &str = "\
    e|address|student|pupil|school|sis|org|defined|sourced|user|github|google|admission|adm|candidate|roll|\
    registration|reg|name|code|nr|adres|indirizzo|adresse|de|d|identification|étudiant|\
    dirección|electrónico|endereço|электронная|адрес|электронной|почты";

const ROLES: &str = "role|roles|rolle|rôle|rol|user type";
const STAFF: &str = "\
    teacher|teachers|editingteacher|non editing teacher|staff|instructor|instructors|ta|tas|\
    teaching assistant|teaching assistants|observer|organizer|owner|lehrer|lehrerin|\
    lehrkraft|lehrkräfte|trainer in|enseignant|enseignants|profesor|profesores";
const STUDENTS: &str =
    "students|pupils|learners|classmates|participants|schüler|élèves|alumnos|estudiantes";
const STUDENT_ROLES: &str = "\
    student|studentenrollment|pupil|learner|participant|schülerin|schüler in|teilnehmer in|élève|\
    étudiant|alumno|alumna|estudiante|aluno|studente|leerling";
const PASSWORDS: &str =
    "password|passwords|passwort|kennwort|passe|pwd|pw|pin|contraseña|wachtwoord";
const SUMS: &str = "\
    points possible|test student|student test|total|totals|sum|count|average|averages|\
    class average|overall average|group average|median|maximum|minimum|max points|points|\
    date|summe|gesamt|anzahl|durchschnitt|mittelwert|moyenne|promedio|итого|всего|合計|平均";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Whole,
    Given,
    /// What they like to be called.
    Called,
    Family,
    Identifier,
    Group,
    Role,
}

impl Heading {
    pub fn of(cell: &str) -> Option<Self> {
        let text = folded(cell);
        let whole = [
            (WHOLE, Self::Whole),
            (GIVEN, Self::Given),
            (CALLED, Self::Called),
            (FAMILY, Self::Family),
            (ROLES, Self::Role),
        ];
        let bare = text.strip_prefix("student ").unwrap_or(&text);
        let words: Vec<_> = text.split(' ').filter(|word| !is_in(FILLERS, word)).collect();
        let has_only = |list| !words.is_empty() && words.iter().all(|word| is_in(list, word));
        match whole.into_iter().find(|(words, _)| is_in(words, bare)) {
            Some((_, heading)) => Some(heading),
            // "No" alone only counts the rows.
            None if has_only(IDENTIFIERS)
                || words == ["no"] && text != "no"
                || text == "адрес электронной почты" =>
            {
                Some(Self::Identifier)
            }
            None if has_only(GROUPS) || text == "tutor group" => Some(Self::Group),
            None => None,
        }
    }
}

/// In lower case, with one space between the words and no punctuation.
pub fn folded(cell: &str) -> String {
    let words = cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

pub fn is_student(role: &str) -> bool {
    is_in(STUDENT_ROLES, &folded(role)) || is_in(STUDENTS, &folded(role))
}

pub fn names_a_password(heading: &str) -> bool {
    folded(heading).split(' ').any(|word| is_in(PASSWORDS, word))
}

pub fn is_staff(cell: &str) -> bool {
    is_in(STAFF, &without_count(cell))
}

/// As in `Teachers` or `Teacher:`. A bare `Ta` is somebody's name.
pub fn is_staff_title(cell: &str) -> bool {
    is_staff(cell)
        && (cell.ends_with([':', ')', 's', 'S']) || is_in("staff|lehrer|lehrkräfte", &folded(cell)))
}

/// A row of totals, or an account that a system makes up.
pub fn is_no_person(name: &str) -> bool {
    is_in(SUMS, &folded(name))
        || name.split_once(':').is_some_and(|(before, _)| is_in(SUMS, &folded(before)))
}

/// As in `Students`, `Class 7B` or `Notes:`.
pub fn is_title(cell: &str) -> bool {
    let text = folded(cell);
    let is_a_group = text.split_once(' ').is_some_and(|(first, rest)| {
        is_in(GROUPS, first) && (rest.chars().count() == 1 || rest.contains(char::is_numeric))
    });
    is_a_group || cell.ends_with(':') || is_in(STUDENTS, &without_count(cell))
}

fn without_count(cell: &str) -> String {
    folded(cell.split('(').next().unwrap_or_default())
}

fn is_in(list: &str, text: &str) -> bool {
    list.split('|').any(|it| it == text)
}
