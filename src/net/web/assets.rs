//! The pages' files as a browser gets them: joined, compressed, and named so that it can keep them.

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

use super::{json, linker};
use crate::engine::GameId;
use crate::hall::off_thread;
use crate::protocol::odds::Report;

/// For a reply that is the same whenever its address is.
pub const FOR_GOOD: &str = "public, max-age=31536000, immutable";

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/net/web/assets");

pub struct Assets {
    /// Every page is this shell, and `main.js` fills it by the path.
    pub shell: String,
    /// It is in each file's address, and changes with any of them.
    version: String,
    files: [(&'static str, File); 5],
    /// Made at the first request, since it takes solving the games.
    odds: OnceCell<File>,
}

impl Assets {
    pub async fn get() -> &'static Self {
        static ASSETS: OnceCell<Assets> = OnceCell::const_new();
        ASSETS.get_or_init(|| off_thread(Self::new)).await
    }

    fn new() -> Self {
        let built_in = |path: &str| source(path).expect("the file is built in");
        let script = linker::link("/assets/main.js", module).expect("the modules are built in");
        let files = [
            ("pages.js", File::new("text/javascript; charset=utf-8", script)),
            ("pages.css", File::new("text/css; charset=utf-8", styles(&built_in("main.css")))),
            ("icon.svg", File::new("image/svg+xml", built_in("icon.svg"))),
            ("runner.js", File::new("text/plain; charset=utf-8", built_in("code/runner.js"))),
            ("harness.py", File::new("text/plain; charset=utf-8", built_in("code/harness.py"))),
        ];
        let mut hash = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
        files.iter().for_each(|(_, file)| hash.update(&file.plain));
        let version: String = hash.finalize()[..6].iter().map(|it| format!("{it:02x}")).collect();
        let shell = built_in("index.html").replace("VERSION", &version);
        Self { shell, version, files, odds: OnceCell::new() }
    }

    /// Another version's file is not found, or a cache would keep the wrong one under its name.
    pub async fn file(&self, version: &str, name: &str) -> Option<&File> {
        match name {
            _ if version != self.version => None,
            "odds.json" => Some(self.odds.get_or_init(|| off_thread(odds)).await),
            _ => self.files.iter().find(|it| it.0 == name).map(|it| &it.1),
        }
    }
}

fn source(path: &str) -> Option<String> {
    Some(SOURCES.get_file(path)?.contents_utf8()?.into())
}

/// The pages' own modules, the duels' drawings, and the two that `server.d.ts` declares.
fn module(path: &str) -> Option<String> {
    let drawing = |game: GameId| game.duel()?.drawing;
    match path.split_once(':') {
        Some(("server", "games")) => Some(format!("export const games = {};", json::games())),
        Some(("server", "drawings")) => {
            let drawn = GameId::ALL.into_iter().filter(|it| drawing(*it).is_some());
            let words: Vec<_> = drawn.map(GameId::word).collect();
            let imports: String =
                words.iter().map(|it| format!("import * as {it} from \"duel:{it}\";\n")).collect();
            Some(format!("{imports}export const drawings = {{ {} }};", words.join(", ")))
        }
        Some(("duel", word)) => Some(drawing(GameId::parse(word)?)?.into()),
        _ => source(path.strip_prefix("/assets/")?),
    }
}

/// Puts each sheet in the place of its `@import`.
fn styles(main: &str) -> String {
    let paths = main.lines().filter_map(|it| it.strip_prefix("@import \"")?.strip_suffix("\";"));
    paths.map(|path| source(path).expect("the sheet is built in")).collect()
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
