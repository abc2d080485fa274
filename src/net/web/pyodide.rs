//! Python for the page `/code`: Pyodide's files, from the admin's folder or from another site.

use std::path::Path;

use axum::http::Uri;
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use super::assets::File;
use crate::hall::off_thread;

/// `pages/code/sandbox.js` fetches the same.
const FILES: [&str; 5] = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
];

pub struct Pyodide {
    /// Where the page finds the files. It ends in a slash.
    pub address: String,
    /// For the pages' policy, if the files are on another site.
    pub origin: Option<String>,
    /// Each is compressed when it is first asked for.
    files: Vec<(Vec<u8>, OnceCell<File>)>,
}

impl Pyodide {
    /// A folder is read now, so that a wrong one stops the start and not a lesson.
    pub fn new(place: &str) -> Result<Self, String> {
        if place.starts_with("https://") || place.starts_with("http://") {
            let uri = place.parse::<Uri>().ok().filter(|it| it.query().is_none());
            let origin = uri.and_then(|it| Some(format!("{}://{}", it.scheme()?, it.authority()?)));
            let origin =
                origin.ok_or(format!("--pyodide {place:?} is not the address of a folder"))?;
            let address = format!("{}/", place.trim_end_matches(FILES[0]).trim_end_matches('/'));
            return Ok(Self { address, origin: Some(origin), files: Vec::new() });
        }
        let (mut files, mut hash) = (Vec::new(), Sha256::new());
        for name in FILES {
            let bytes = std::fs::read(Path::new(place).join(name)).map_err(|error| {
                format!(
                    "--pyodide {place:?} has no {name}: {error}; give the folder of Pyodide 314 or \
                     later, such as node_modules/pyodide"
                )
            })?;
            hash.update(&bytes);
            files.push((bytes, OnceCell::new()));
        }
        let version: String = hash.finalize()[..6].iter().map(|it| format!("{it:02x}")).collect();
        Ok(Self { address: format!("/pyodide/{version}/"), origin: None, files })
    }

    pub async fn file(&self, path: &str) -> Option<&File> {
        let name = path.strip_prefix(&self.address)?;
        let (bytes, file) = self.files.get(FILES.iter().position(|it| *it == name)?)?;
        let compress = || {
            let bytes = bytes.clone();
            off_thread(|| File::new("application/octet-stream", bytes))
        };
        Some(file.get_or_init(compress).await)
    }
}
