//! Valid names for people's real ones, and names that differ only in spelling.

use std::collections::HashMap;

use deunicode::deunicode;
use unicode_normalization::UnicodeNormalization;

use crate::limits::{NAME_CHARS, NAMES_IN_A_LINE};
use crate::player::{Name, belongs_in_a_name};

/// Forms that are common in Japanese surnames, each with the standard one.
const JAPANESE_FORMS: &str = "﨑崎 嵜崎 髙高 𠮷吉 德徳 濵浜 栁柳 桒桑 槗橋 﨔欅 𡈽土 𣘺橋 靑青 淸清 瀨瀬 黑黒 \
                              賴頼 緖緒 橫横 寬寛 敎教 增増 郞郎 𠀋丈 邉辺 邊辺 曻昇 鄕郷";

/// The nearest valid name to a person's, if it has any letter or digit. `family` may be empty.
pub fn mend(given: &str, family: &str) -> Option<Name> {
    if let Ok(name) = Name::parse(Name::sought(&format!("{given} {family}")).as_str()) {
        return Some(name);
    }
    let can_stay = |c: char| !c.is_alphabetic() || belongs_in_a_name(c) || !is_ideograph(c);
    let [given, family] = [given, family].map(standard_forms);
    let own_script = format!("{given}{family}").chars().all(can_stay);
    let own_script = own_script.then(|| fitted(&given, &family)).flatten();
    own_script.or_else(|| fitted(&deunicode(&given), &deunicode(&family)))
}

/// As in `Alex_Stone_2`.
pub fn numbered(name: &Name, number: usize) -> Name {
    let ending = format!("_{number}");
    let start: String = name.as_str().nfkc().take(NAME_CHARS - ending.len()).collect();
    Name::stored(&format!("{}{ending}", start.trim_end_matches('_')))
}

/// The same for two names that one might type for each other, such as `Søren_Jensen` and
/// `sorenjensen`, or `Müller` and `Mueller`.
fn loose_key(name: &Name) -> String {
    let mut key = deunicode(&name.key()).to_lowercase();
    key.retain(|c| c.is_ascii_alphanumeric());
    [("ae", "a"), ("oe", "o"), ("ue", "u"), ("aa", "a")]
        .into_iter()
        .fold(key, |key, (long, short)| key.replace(long, short))
}

/// The names on class lists, to be found by any spelling with the same loose key.
#[derive(Debug, Default)]
pub struct ListedNames(HashMap<String, Vec<Name>>);

impl ListedNames {
    pub fn near(&self, name: &Name) -> &[Name] {
        // Most servers have no list, and every new name is looked up here.
        if self.0.is_empty() {
            return &[];
        }
        self.0.get(&loose_key(name)).map_or(&[], Vec::as_slice)
    }
}

impl From<Vec<Name>> for ListedNames {
    fn from(names: Vec<Name>) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for name in names {
            by_key.entry(loose_key(&name)).or_default().push(name);
        }
        Self(by_key)
    }
}

/// As in "Ada or Åda". Only the first few are named, so that it fits a line.
pub fn choices(names: &[Name]) -> String {
    names.iter().take(NAMES_IN_A_LINE).map(Name::as_str).collect::<Vec<_>>().join(" or ")
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..)
}

fn standard_forms(text: &str) -> String {
    let standard = |c: char| {
        let pair = JAPANESE_FORMS.split_whitespace().find_map(|pair| pair.strip_prefix(c));
        pair.filter(|_| !belongs_in_a_name(c)).and_then(|rest| rest.chars().next()).unwrap_or(c)
    };
    text.nfkc().map(standard).collect()
}

fn words(text: &str) -> Vec<String> {
    let usable = |c: char| match c {
        _ if belongs_in_a_name(c) => c.to_string(),
        _ if c.is_alphabetic() => {
            deunicode(&c.to_string()).replace(|c: char| !c.is_ascii_alphanumeric(), "")
        }
        _ => String::new(),
    };
    let words = text.split(|c: char| c.is_whitespace() || ",/・·".contains(c));
    words
        .map(|word| word.chars().map(usable).collect::<String>())
        .filter(|it| !it.is_empty())
        .collect()
}

/// Leaves out middle names, then more, until it is short enough.
fn fitted(given: &str, family: &str) -> Option<Name> {
    let (mut given, mut family) = (words(given), words(family));
    // As in "1. Ada", but a number alone is kept.
    let leading = given.iter().position(|word| word.contains(char::is_alphabetic));
    given.drain(..leading.unwrap_or(0));
    if family.is_empty() && given.len() > 1 {
        family.extend(given.pop());
    }
    let first = given.first().cloned().unwrap_or_default();
    let main = family.iter().find(|word| word.chars().count() > 3).or(family.last());
    let main = main.cloned().unwrap_or_default();
    let (whole, initial) = (family.join("_"), main.chars().take(1).collect());
    let choices = [
        [given.join("_"), whole.clone()],
        [first.clone(), whole],
        [first.clone(), main],
        [first, initial],
    ];
    let choices = choices.map(|parts| parts.join("_").trim_matches(['_', '-', '.']).to_owned());
    let text = choices.iter().find(|it| it.chars().count() <= NAME_CHARS).unwrap_or(&choices[3]);
    let start = if text.starts_with(char::is_numeric) { "s" } else { "" };
    Name::parse(&start.chars().chain(text.chars()).take(NAME_CHARS).collect::<String>()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_name_gets_a_valid_one_that_is_near() {
        for (given, family, expected) in [
            ("Văn An", "Nguyễn", "Văn_An_Nguyễn"),
            ("Siobhán O’Brien", "", "Siobhán_OBrien"),
            ("Maria de los Angeles", "Fernandez Villanueva", "Maria_Fernandez"),
            ("Maria Aparecida Dos Santos", "", "Maria_Santos"),
            ("Maximilian", "Schwarzenberger", "Maximilian_S"),
            ("Christopher", "van der Waals", "Christopher_Waals"),
            ("山﨑 太郎", "", "山崎_太郎"),
            ("𠮷田", "", "吉田"),
            ("Ivan", "Иванов", "Ivan_Ivanov"),
            ("Kealiʻi", "", "Kealiʻi"),
            ("12. Ada (new)", "", "Ada_new"),
            ("1001", "", "s1001"),
            ("=cmd|x", "", "cmdx"),
        ] {
            assert_eq!(mend(given, family).unwrap().as_str(), expected);
        }
        assert_eq!(mend("***", ""), None);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_mended_and_numbered_name_is_valid(given in "\\PC{0,25}", family in "[a-zé '李]{0,25}") {
            if let Some(name) = mend(&given, &family) {
                proptest::prop_assert!(Name::parse(numbered(&name, 12).as_str()).is_ok(), "{name}");
            }
        }
    }
}
