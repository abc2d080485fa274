//! The pages' files as a browser gets them: compressed, and named so that it can keep them.

use std::collections::BTreeMap;
use std::io::Write;

use axum::Extension;
use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use super::{guide, json};
use crate::engine::GameId;
use crate::hall::off_thread;
use crate::protocol::odds::Report;

/// For a reply that is the same whenever its address is.
pub const FOR_GOOD: &str = "public, max-age=31536000, immutable";

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/pages");

pub struct Assets {
    /// Every page is this shell, and `main.js` fills it by the path.
    pub shell: String,
    /// It is in each file's address, and changes with any of them.
    version: String,
    /// They go by their path under the version.
    files: BTreeMap<String, File>,
    /// Made at the first request, since it takes solving the games.
    odds: OnceCell<File>,
}

impl Assets {
    pub async fn get() -> &'static Self {
        static ASSETS: OnceCell<Assets> = OnceCell::const_new();
        ASSETS.get_or_init(|| off_thread(Self::new)).await
    }

    fn new() -> Self {
        let mut files = BTreeMap::new();
        add_folder(&SOURCES, &mut files);
        files.extend(written_by_the_server().map(|(path, text)| File::at(path, text)));
        let mut hash = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
        files.values().for_each(|file| hash.update(&file.plain));
        let version: String = hash.finalize()[..6].iter().map(|it| format!("{it:02x}")).collect();
        let shell = source("index.html").replace("VERSION", &version);
        Self { shell, version, files, odds: OnceCell::new() }
    }

    /// Another version's file is not found, or a cache would keep the wrong one under its name.
    pub async fn file(&self, version: &str, name: &str) -> Option<&File> {
        match name {
            _ if version != self.version => None,
            "odds.json" => Some(self.odds.get_or_init(|| off_thread(odds)).await),
            _ => self.files.get(name),
        }
    }
}

fn source(path: &str) -> &'static str {
    SOURCES.get_file(path).and_then(|file| file.contents_utf8()).expect("the file is built in")
}

fn add_folder(folder: &'static Dir<'_>, files: &mut BTreeMap<String, File>) {
    let path = |file: &include_dir::File<'_>| file.path().display().to_string();
    files.extend(folder.files().map(|file| File::at(path(file), file.contents())));
    folder.dirs().for_each(|inner| add_folder(inner, files));
}

/// Gives the one style sheet, each duel's drawing, the guide, and the modules that `pages/server` declares.
fn written_by_the_server() -> impl Iterator<Item = (String, String)> {
    let sheets = source("main.css")
        .lines()
        .filter_map(|line| line.strip_prefix("@import \"")?.strip_suffix("\";").map(source));
    let mut files = vec![
        ("main.css".to_owned(), sheets.collect()),
        ("server/games.js".to_owned(), format!("export const games = {};", json::games())),
        ("server/starters.js".to_owned(), format!("export const starters = {};", json::starters())),
    ];
    let mut drawings = "export const drawings = {};\n".to_owned();
    for game in GameId::ALL {
        if let Some(drawing) = game.duel().and_then(|duel| duel.drawing) {
            files.push((format!("{game}/drawing.js"), drawing.to_owned()));
            drawings += &format!("import * as {game} from \"../{game}/drawing.js\";\n");
            drawings += &format!("drawings.{game} = {game};\n");
        }
    }
    files.into_iter().chain([("server/drawings.js".to_owned(), drawings)]).chain(guide::files())
}

fn odds() -> File {
    let report = |game: GameId| Some((game.word(), json!(Report::of(game).ok()?)));
    let reports: Value = GameId::ALL.into_iter().filter_map(report).collect();
    File::new("application/json", reports.to_string())
}

/// Marks a reply whose bytes stay in memory anyway, so that an unread one costs nothing.
#[derive(Clone, Copy)]
pub struct Resident;

pub struct File {
    kind: &'static str,
    plain: Bytes,
    gzipped: Bytes,
}

impl File {
    pub fn new(kind: &'static str, plain: impl Into<Bytes>) -> Self {
        let plain = plain.into();
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let gzipped = encoder.write_all(&plain).and_then(|()| encoder.finish());
        Self { kind, plain, gzipped: gzipped.expect("memory takes any write").into() }
    }

    fn at(path: String, plain: impl Into<Bytes>) -> (String, Self) {
        let kind = match path.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/plain; charset=utf-8",
        };
        (path, Self::new(kind, plain))
    }

    pub fn reply_to(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.kind),
            (header::CACHE_CONTROL, FOR_GOOD),
            (header::VARY, "accept-encoding"),
        ];
        if request.get(header::ACCEPT_ENCODING).is_some_and(names_gzip) {
            (
                Extension(Resident),
                headers,
                [(header::CONTENT_ENCODING, "gzip")],
                self.gzipped.clone(),
            )
                .into_response()
        } else {
            (Extension(Resident), headers, self.plain.clone()).into_response()
        }
    }
}

/// A weight of 0 is a refusal.
fn names_gzip(accepted: &HeaderValue) -> bool {
    accepted.to_str().unwrap_or_default().split(',').any(|choice| {
        let (coding, weight) = choice.split_once(';').unwrap_or((choice, ""));
        let weight = weight.trim().strip_prefix("q=").and_then(|it| it.parse().ok());
        coding.trim().eq_ignore_ascii_case("gzip") && weight != Some(0.0)
    })
}
