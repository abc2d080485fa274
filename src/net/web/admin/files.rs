//! Downloads. Each is written to a temporary file first, so a slow browser holds no snapshot of the store.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::stream;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{AtSite, Reply};
use crate::admin::class_code::{self, Collection, Program};
use crate::admin::rows::Format;
use crate::admin::{Failure, Notes, export};
use crate::engine::GameId;
use crate::hall::off_thread;
use crate::limits::REPLY_PIECE_BYTES;
use crate::net::web::Site;
use crate::net::web::request::Parameters;
use crate::store::{Access, CopyFormat, Location, Store};

pub async fn table(State(site): AtSite, parameters: Parameters) -> Reply<Response> {
    let code = parameters.needed("table", |it| Some(it.to_owned()))?;
    written_by(&site, move |store, _, out| {
        let (game, standings) = export::table_called(&code, store)?;
        export::standings(&standings, game.word(), Format::Csv, out)
    })
    .await
}

/// The archive has a folder that the arena can run, and beside it a text that says who is missing.
pub async fn code(State(site): AtSite, parameters: Parameters) -> Reply<Response> {
    let game = parameters.needed("game", GameId::parse)?;
    let before = parameters.parsed("before", str::parse)?.pop();
    let season = parameters.text("season").map(str::to_owned);
    let wants_drafts = parameters.given("drafts").is_some();
    written_by(&site, move |store, notes, out| {
        let Collection { programs, report } = match wants_drafts {
            true => class_code::drafts(game, store),
            false => class_code::handed_in(game, season.as_deref(), before.as_ref(), store, notes),
        }?;
        let mut archive = ZipWriter::new(out);
        for Program { file_name, text } in programs {
            archive.start_file(format!("{game}/{file_name}"), SimpleFileOptions::default())?;
            archive.write_all(text.as_bytes())?;
        }
        archive.start_file("who.txt", SimpleFileOptions::default())?;
        notes.iter().chain(&report).try_for_each(|line| writeln!(archive, "{line}"))?;
        Ok(archive.finish().map(drop)?)
    })
    .await
}

pub async fn backup(State(site): AtSite) -> Reply<Response> {
    written_by(&site, |store, _, out| {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("backup.db");
        let mut copy = Store::open(&Location::File(path.clone()), Access::CopyTarget)?;
        store.copy_to(&mut copy, CopyFormat::Same, |_, _| ())?;
        copy.close()?;
        Ok(io::copy(&mut File::open(path)?, out).map(drop)?)
    })
    .await
}

/// The reply has a length, so that a browser notices if it is cut short.
pub async fn written_by(
    site: &Site,
    write: impl FnOnce(&mut Store, &mut Notes, &mut File) -> Result<(), Failure> + Send + 'static,
) -> Reply<Response> {
    let written = site.office.work(|store, notes| {
        let mut file = tempfile::tempfile()?;
        write(store, notes, &mut file)?;
        file.rewind()?;
        Ok((file.metadata()?.len(), file))
    });
    let (length, file) = written.await?;
    let pieces = stream::try_unfold(file, |mut file| {
        off_thread(move || {
            let mut piece = Vec::with_capacity(REPLY_PIECE_BYTES);
            let read = Read::take(&mut file, REPLY_PIECE_BYTES as u64).read_to_end(&mut piece)?;
            io::Result::Ok((read > 0).then_some((piece, file)))
        })
    });
    let kind = (header::CONTENT_TYPE, "application/octet-stream".to_owned());
    Ok(([kind, (header::CONTENT_LENGTH, length.to_string())], Body::from_stream(pieces))
        .into_response())
}
