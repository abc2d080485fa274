//! The languages whose files the arena runs, and where their interpreters are installed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Python must write UTF-8 on Windows too, and at once, or a bot that hangs leaves an empty log.
pub const PYTHON_SETTINGS: [(&str, &str); 2] = [("PYTHONUTF8", "1"), ("PYTHONUNBUFFERED", "1")];

pub struct Language {
    pub endings: &'static [&'static str],
    /// The names that its interpreter may have, the usual one first.
    pub interpreters: &'static [&'static str],
    /// These go between the interpreter and the file.
    pub flags: &'static [&'static str],
    /// These arguments make the interpreter print its own path, and then any others that it needs.
    question: &'static [&'static str],
}

const PYTHON: Language = Language {
    endings: &["py"],
    interpreters: if cfg!(windows) { &["python", "py"] } else { &["python3", "python", "py"] },
    flags: &[],
    question: &["-c", "import sys; print(sys.executable); print(sys.base_prefix + '/bin/python')"],
};
const JAVASCRIPT: Language = Language {
    endings: &["js", "mjs", "cjs"],
    interpreters: &["node", "nodejs"],
    flags: &[],
    question: &["-p", "process.execPath"],
};
const JAVA: Language = Language {
    endings: &["java"],
    interpreters: &["java"],
    flags: &[],
    question: &["-XshowSettings:properties", "-version"],
};
const JAR: Language = Language { endings: &["jar"], flags: &["-jar"], ..JAVA };
const BASH: Language =
    Language { endings: &["sh"], interpreters: &["bash"], flags: &[], question: &["-c", ":"] };
static LANGUAGES: [Language; 5] = [PYTHON, JAVASCRIPT, JAVA, JAR, BASH];

impl Language {
    pub fn of_ending(ending: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.endings.contains(&ending))
    }

    fn of_interpreter(name: &OsStr) -> Option<&'static Self> {
        // A name may end in a version, as `python3.12` does.
        let name = name.to_str()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        LANGUAGES.iter().find(|language| language.interpreters.contains(&name))
    }
}

/// Where a program really is.
#[derive(Clone)]
pub struct Installation {
    pub program: PathBuf,
    /// The other programs that it stands on, such as the Python from which a venv was made.
    pub bases: Vec<PathBuf>,
}

impl Installation {
    /// Finds a program by its path, or on the `PATH`.
    ///
    /// An interpreter on the `PATH` may be a script that picks a version, or a stub that only opens
    /// a shop, so it is asked where it is. A path may lead to a student's file, and is never run here.
    pub fn find(name: &OsStr) -> Option<Self> {
        let found = std::path::absolute(which::which(name).ok()?).ok()?;
        let Some(language) = Language::of_interpreter(name) else {
            return Some(Self { program: found, bases: Vec::new() });
        };
        let mut command = Command::new(&found);
        command.args(language.question).envs(PYTHON_SETTINGS).stdin(Stdio::null());
        let answer = command.output().ok().filter(|answer| answer.status.success())?;
        let [printed, errors] =
            [&answer.stdout, &answer.stderr].map(|it| String::from_utf8_lossy(it));
        let java_homes = errors.lines().filter_map(|line| line.trim().strip_prefix("java.home = "));
        let javas = java_homes.map(|home| Path::new(home).join("bin").join("java"));
        let mut paths =
            printed.lines().map(PathBuf::from).filter(|it| it.is_absolute()).chain(javas);
        Some(Self { program: paths.next().unwrap_or(found), bases: paths.collect() })
    }
}
