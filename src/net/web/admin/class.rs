//! Importing a class list, and changes to its students.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use serde_json::{Value, json};

use super::{AtSite, Reply, upload};
use crate::admin::await_servers;
use crate::admin::change::{Change, Done};
use crate::admin::roster::SoundList;
use crate::net::web::error::not_found;
use crate::net::web::request::{Parameters, Word};
use crate::player::roster::{self, Enrolled};

pub async fn change(State(site): AtSite, Word(deed): Word, parameters: Parameters) -> Reply {
    let [name, text] =
        ["name", "text"].map(|it| parameters.text(it).unwrap_or_default().to_owned());
    let change = match deed.as_str() {
        "kick" => Change::Kick(name),
        "reset" => Change::Reset(name),
        "remove" => Change::Remove(name),
        "rename" => Change::Rename { old: name, new: text },
        "season" => Change::Season(text),
        "say" => Change::Say(text),
        _ => return Err(not_found("The page cannot make that change.")),
    };
    let done = site.office.work(move |store, notes| {
        let Done { words, login } = change.apply(store, notes)?;
        let slip = login.map(|(name, secret)| json!({ "name": name, "secret": secret.expose() }));
        Ok(json!({ "words": words, "slip": slip, "notes": notes }))
    });
    Ok(Json(done.await?))
}

/// It changes nothing unless it is told to `import`, or while any doubt is unsettled.
pub async fn roster(State(site): AtSite, parameters: Parameters, body: Body) -> Reply {
    let (file, reading) = upload(&parameters, body).await?;
    let new = parameters.parsed("new", str::parse)?;
    let is_import = parameters.given("import").is_some();
    let outcome = site.office.work(move |store, notes| {
        let list = SoundList::read(&file, &reading, &new)?;
        let doubts = roster::doubts(&list.list.students, &store.enrolled()?, &list.choices)?;
        if !doubts.is_empty() {
            return Ok(json!({ "doubts": doubts }));
        }
        let plan = list.plan(Some(store), notes)?;
        if !is_import {
            let new: Value = plan.new.iter().map(|student| slip(student, "")).collect();
            return Ok(json!({ "new": new, "known": plan.known, "notes": notes }));
        }
        let mut import = plan.lock(|| ());
        import.store(store)?;
        await_servers(store, notes);
        let new: Value = import.logins().map(|(student, secret)| slip(student, secret)).collect();
        let sheet = String::from_utf8(import.sheet()?)?;
        Ok(json!({ "new": new, "known": import.known, "notes": notes, "sheet": sheet }))
    });
    Ok(Json(outcome.await?))
}

fn slip(student: &Enrolled, secret: &str) -> Value {
    json!({ "name": student.name, "secret": secret, "listed_as": student.entry.in_words() })
}
