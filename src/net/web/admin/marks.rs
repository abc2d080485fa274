//! Marks, on the page and in the school's own file.

use std::io::Write;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use serde_json::{Value, json};

use super::{AtSite, Reply, files, upload};
use crate::admin::deadline::Deadline;
use crate::admin::gradebook::{Figures, Gradebook};
use crate::admin::mark::{self, Marking};
use crate::admin::roster::Reading;
use crate::admin::rows::Format;
use crate::admin::school_file::{self, Marked};
use crate::admin::{Failure, Notes, SchoolFile};
use crate::limits::PAST_TABLES;
use crate::net::web::json;
use crate::net::web::request::Parameters;
use crate::store::Store;

/// It has the flags of `export --gradebook`, by their names.
struct Wanted {
    table: Option<String>,
    season: Option<String>,
    before: Option<Deadline>,
    marking: Marking,
    into: Option<(SchoolFile, Reading)>,
}

impl Wanted {
    async fn read(parameters: &Parameters, body: Body) -> Reply<Self> {
        let [table, season, mark] =
            ["table", "season", "mark"].map(|it| parameters.text(it).map(String::from));
        let heading = parameters.parsed("as", mark::heading)?.pop();
        let scale = parameters.parsed("scale", str::parse)?.pop();
        let before = parameters.parsed("before", str::parse)?.pop();
        let into =
            Some(upload(parameters, body).await?).filter(|_| parameters.text("file").is_some());
        Ok(Self { table, season, before, marking: Marking { mark, heading, scale }, into })
    }

    fn gradebook(&self, store: &mut Store, notes: &mut Notes) -> Result<Gradebook, Failure> {
        let (table, season) = (self.table.as_deref(), self.season.as_deref());
        let figures = Figures::find(store, table, season, self.before.clone())?;
        Gradebook::read(store, figures, notes)
    }

    fn filled(
        &self,
        book: &Gradebook,
        store: &mut Store,
        notes: &mut Notes,
    ) -> Result<Option<Marked>, Failure> {
        let Some((file, reading)) = &self.into else { return Ok(None) };
        let mark = self.marking.among(&book.columns())?;
        school_file::fill(file, reading, book, mark, store, notes).map(Some)
    }
}

/// Gives the seasons and the tables that marks can be taken from.
pub async fn sources(State(site): AtSite) -> Reply {
    let sources = site.office.work(|store, _| {
        let seasons: Value = store.seasons()?.into_iter().rev().map(|it| it.name).collect();
        let tables = store.past_tables(0, PAST_TABLES as u64)?;
        Ok(json!({ "seasons": seasons, "tables": tables.iter().map(json::past_table).collect::<Value>() }))
    });
    Ok(Json(sources.await?))
}

/// Without a `mark`, it gives only the figures to choose from.
pub async fn preview(State(site): AtSite, parameters: Parameters, body: Body) -> Reply {
    let wanted = Wanted::read(&parameters, body).await?;
    let preview = site.office.work(move |store, notes| {
        let book = wanted.gradebook(store, notes)?;
        let (columns, mut rows) = (book.columns(), Vec::new());
        let Some(mark) = wanted.marking.among(&columns)? else {
            return Ok(json!({ "figures": columns[book.first_figure()..] }));
        };
        book.rows(store, notes, &mut |_, row| {
            let [name, figure] = [&row[0], &row[mark.column]].map(|cell| cell.written());
            rows.push(json!({ "name": name, "figure": figure, "mark": mark.of(&row)?.written() }));
            Ok(())
        })?;
        let mut of_file = Notes::new();
        let file = wanted.filled(&book, store, &mut of_file)?.map(|filled| {
            let Marked { headings, unmatched, summary, .. } = filled;
            of_file.retain(|note| !notes.contains(note));
            json!({ "headings": headings, "unmatched": unmatched, "summary": summary, "notes": of_file })
        });
        Ok(json!({ "rows": rows, "file": file, "notes": notes }))
    });
    Ok(Json(preview.await?))
}

pub async fn file(State(site): AtSite, parameters: Parameters, body: Body) -> Reply<Response> {
    let wanted = Wanted::read(&parameters, body).await?;
    files::written_by(&site, move |store, notes, out| {
        let book = wanted.gradebook(store, notes)?;
        match wanted.filled(&book, store, notes)? {
            Some(filled) => Ok(out.write_all(&filled.bytes)?),
            None => {
                book.write(store, wanted.marking.among(&book.columns())?, Format::Csv, out, notes)
            }
        }
    })
    .await
}
