//! How a file, a folder or a command is run as a bot.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::language::Language;
use crate::limits::{ARENA_FOLDER_DEPTH, ARENA_SOURCE_BYTES};
use crate::text::plain;

/// What systems and Python leave in a folder unasked, besides macOS's names that start with `._`.
const LITTER: [&str; 6] =
    [".ds_store", "__macosx", "thumbs.db", "desktop.ini", ".directory", "__pycache__"];
const ARCHIVES: [&str; 6] = ["zip", "7z", "rar", "tar", "gz", "tgz"];
const TO_COMPILE: [&str; 6] = ["c", "cpp", "cs", "go", "rs", "ts"];
/// The names that mark the file to run in a folder of several.
const MAIN_NAMES: [&str; 2] = ["bot", "main"];

pub struct Program {
    /// The names or the path of what is started. The first that is installed is taken.
    pub starters: Vec<OsString>,
    pub arguments: Vec<OsString>,
    pub shape: Shape,
    /// The start of the file that is run, if that is text.
    source: Option<String>,
    /// The names of what else in its folder could be a bot, and is not used by it.
    pub passed_over: Vec<String>,
}

pub enum Shape {
    File(PathBuf),
    /// It owns the folder `top`, and starts in `start`, which is that or a folder inside it.
    Folder {
        top: PathBuf,
        start: PathBuf,
    },
    /// These are the files and folders that its words name.
    Command(Vec<PathBuf>),
}

impl Program {
    /// An error says why the file or folder cannot be run, and how to mend that.
    pub fn at(path: &Path) -> Result<Self, String> {
        // A full path is not sought on the PATH, nor read as a flag.
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        if path.is_dir() { Self::of_folder(path) } else { Self::of_file(path) }
    }

    pub fn of_command(mut words: Vec<OsString>) -> Self {
        let paths = words.iter().map(PathBuf::from).filter(|path| path.exists()).collect();
        let arguments = words.split_off(1);
        let shape = Shape::Command(paths);
        Self { starters: words, arguments, shape, source: None, passed_over: Vec::new() }
    }

    /// The files and folders that are its own.
    pub fn paths(&self) -> &[PathBuf] {
        match &self.shape {
            Shape::File(path) | Shape::Folder { top: path, .. } => std::slice::from_ref(path),
            Shape::Command(paths) => paths,
        }
    }

    /// Whether its source has the whole name of a file, or imports the file or folder.
    pub fn uses(&self, path: &Path) -> bool {
        let Some(source) = &self.source else { return false };
        let (stem, is_break) = (stem(path), |c: char| !c.is_alphanumeric() && c != '_');
        let imports = |line: &str| {
            let has = |wanted: &str| line.split(is_break).any(|word| word == wanted);
            (has("import") || has("require")) && has(&stem)
        };
        source.lines().any(imports) || (path.is_file() && source.contains(&lower(path.file_name())))
    }

    /// Whether its source has nothing with which it could reach a server.
    pub fn lacks_a_client(&self) -> bool {
        let has_client =
            |source: &String| ["socket", "connect", "tcp"].iter().any(|word| source.contains(word));
        self.source.as_ref().is_some_and(|source| !has_client(source))
    }

    fn of_file(path: PathBuf) -> Result<Self, String> {
        if !path.is_file() {
            return Err(
                "It is no ordinary file, or a link to nothing. Put the bot's own file there."
                    .into(),
            );
        }
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(ARENA_SOURCE_BYTES).read_to_end(&mut bytes))
            .map_err(|error| format!("It cannot be read: {error}."))?;
        let (starters, arguments, source) = match Language::of_ending(&ending(&path)) {
            Some(language) => {
                check_saving(&path, &bytes)?;
                let flags = language.flags.iter().map(OsString::from);
                (
                    language.interpreters.iter().map(OsString::from).collect(),
                    flags.chain([path.clone().into()]).collect(),
                    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).to_lowercase()),
                )
            }
            None => {
                check_executable(&path, &bytes)?;
                (vec![path.clone().into()], Vec::new(), None)
            }
        };
        Ok(Self { starters, arguments, shape: Shape::File(path), source, passed_over: Vec::new() })
    }

    fn of_folder(top: PathBuf) -> Result<Self, String> {
        let (mut start, mut entries) = (top.clone(), entries_of(&top)?);
        // An unpacked archive or a project often has the program a folder further down.
        for _ in 0..ARENA_FOLDER_DEPTH {
            let folders: Vec<_> = entries.iter().filter(|it| is_shown_folder(it)).collect();
            let ([inner], []) = (&folders[..], &programs_among(&entries)[..]) else { break };
            start = (*inner).clone();
            entries = entries_of(&start)?;
        }
        let mut programs = programs_among(&entries);
        if programs.is_empty() {
            let work = entries.iter().find(|entry| is_unrunnable_work(entry));
            let why =
                work.and_then(|file| Some(format!("{}: {}", name(file), Self::at(file).err()?)));
            let why = why.as_deref().unwrap_or("Put the bot's file at its top.");
            return Err(format!("It holds no program. {why}"));
        }
        let main = programs.remove(main_of(&programs)?);
        let could_be_a_bot = |entry: &&PathBuf| {
            is_unrunnable_work(entry)
                || programs.iter().any(|other| other.paths()[0] == **entry)
                || is_shown_folder(entry)
                    && entries_of(entry).is_ok_and(|it| !programs_among(&it).is_empty())
        };
        let unused = entries.iter().filter(could_be_a_bot).filter(|entry| !main.uses(entry));
        let passed_over = unused.map(|entry| name(entry)).collect();
        Ok(Self { shape: Shape::Folder { top, start }, passed_over, ..main })
    }
}

pub fn programs_among(entries: &[PathBuf]) -> Vec<Program> {
    entries.iter().filter_map(|entry| Program::of_file(entry.clone()).ok()).collect()
}

/// Whether a file is somebody's code, but in a form that cannot be run.
fn is_unrunnable_work(file: &Path) -> bool {
    let ending = ending(file);
    let is_code = Language::of_ending(&ending).is_some()
        || [&ARCHIVES[..], &TO_COMPILE, &["ipynb", "exe"]].concat().contains(&ending.as_str());
    is_code && file.is_file() && Program::of_file(file.to_owned()).is_err()
}

fn is_shown_folder(path: &Path) -> bool {
    path.is_dir() && !name(path).starts_with('.')
}

/// Which of a folder's programs is the bot. Each sign in turn keeps those that show it, if any do.
fn main_of(programs: &[Program]) -> Result<usize, String> {
    let file = |at: usize| &programs[at].paths()[0];
    let others = |at: usize| (0..programs.len()).filter(move |other| *other != at);
    let can_play = |at: usize| {
        !programs[at].lacks_a_client() || others(at).any(|other| programs[at].uses(file(other)))
    };
    let is_named = |at: usize| MAIN_NAMES.contains(&stem(file(at)).as_str());
    let is_unused = |at: usize| !others(at).any(|other| programs[other].uses(file(at)));
    let mut places: Vec<usize> = (0..programs.len()).collect();
    for sign in [&can_play as &dyn Fn(usize) -> bool, &is_named, &is_unused] {
        if places.iter().copied().any(sign) {
            places.retain(|at| sign(*at));
        }
    }
    let [first, second, ..] = places[..] else { return Ok(places[0]) };
    let [first, second] = [first, second].map(|at| name(file(at)));
    Err(format!(
        "It holds several programs, such as {first} and {second}. Name only the one to run bot, as in bot.py."
    ))
}

/// Refuses the ways of saving a file that its interpreter would misreport.
fn check_saving(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mark = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding.name());
    match (mark, ending(path).as_str()) {
        (Some("UTF-8"), "java" | "sh") => {
            Err("It starts with a byte order mark. Save it as UTF-8 without one (no BOM).".into())
        }
        (Some(encoding @ ("UTF-16LE" | "UTF-16BE")), _) => {
            Err(format!("It is saved as {encoding}. Save it as UTF-8."))
        }
        (_, "java") if path.extension().is_some_and(|it| it != "java") => {
            Err("Java runs only a file whose name ends in .java. Rename it.".into())
        }
        _ => Ok(()),
    }
}

fn check_executable(path: &Path, bytes: &[u8]) -> Result<(), String> {
    const STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let ending = ending(path);
    // A drive from Windows marks every file as a program, so the mark alone says nothing.
    let is_program = ending != "class" && STARTS.iter().any(|start| bytes.starts_with(start));
    let why = match ending.as_str() {
        "exe" | "bat" | "cmd" if cfg!(windows) => return Ok(()),
        _ if is_program && which::which(path).is_ok() => return Ok(()),
        _ if is_program && cfg!(unix) => "It is not marked as a program. Run chmod +x on it.",
        "exe" => "It is a program for Windows. Ask for its source.",
        "ipynb" => "It is a notebook. Export it as a .py file.",
        ending if ARCHIVES.contains(&ending) => "It is an archive. Unpack it first.",
        ending if TO_COMPILE.contains(&ending) => "It is not compiled. Compile it first.",
        _ => "It is no program. Give a .py, .js, .java, .jar or .sh file, or a compiled program.",
    };
    Err(why.to_owned())
}

/// What a folder holds, in order and without its litter.
pub fn entries_of(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let entries = folder.read_dir().and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut entries: Vec<_> = entries.map_err(|error| format!("It cannot be read: {error}."))?;
    entries.retain(|entry| !is_litter(entry));
    entries.sort();
    Ok(entries)
}

pub fn is_litter(path: &Path) -> bool {
    let name = name(path).to_lowercase();
    name.starts_with("._") || LITTER.contains(&name.as_str())
}

pub fn is_archive(path: &Path) -> bool {
    path.is_file() && ARCHIVES.contains(&ending(path).as_str())
}

/// The file's name without the `.txt` that Notepad adds.
pub fn as_meant(path: &Path) -> &Path {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    if is_text && stem.extension().is_some() { stem } else { path }
}

fn ending(path: &Path) -> String {
    lower(as_meant(path).extension())
}

fn stem(path: &Path) -> String {
    lower(as_meant(path).file_stem())
}

fn lower(part: Option<&OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().to_lowercase()
}

fn name(path: &Path) -> String {
    plain(&path.file_name().unwrap_or_default().to_string_lossy())
}
