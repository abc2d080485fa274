//! The class's code, as files that the arena can run.

use std::collections::BTreeSet;

use super::deadline::{Deadline, exams_by};
use super::gradebook::students;
use super::{Failure, Notes};
use crate::engine::GameId;
use crate::play::exam::Exam;
use crate::play::saved_code::CodeKey;
use crate::play::starter::Starter;
use crate::player::{Name, PlayerId};
use crate::protocol::command::duel_choices;
use crate::store::Store;

pub struct Program {
    pub file_name: String,
    pub text: String,
}

#[derive(Default)]
pub struct Collection {
    pub programs: Vec<Program>,
    /// It has a line for each file, and says who has none.
    pub report: Vec<String>,
}

/// Collects the code that sat each student's exam.
pub fn handed_in(
    game: GameId,
    season: Option<&str>,
    deadline: Option<&Deadline>,
    store: &mut Store,
    notes: &mut Notes,
) -> Result<Collection, Failure> {
    if !game.is_duel() {
        return Err(format!("only {} has an exam; ask for the drafts", duel_choices()).into());
    }
    let seasons = store.seasons_called(season)?;
    let (&[(season, _)], false) = (&seasons.list[..], seasons.are_all) else {
        return Err("a folder has room for one season; name it with --season".into());
    };
    let mut exams = exams_by(deadline, season, store, notes)?;
    exams.retain(|it| it.kept.exam.game == game);
    let class: Vec<_> = students(store)?.into_iter().map(|it| it.name).collect();
    let listed: BTreeSet<_> = class.iter().collect();
    let others: Vec<_> = exams.extract_if(.., |it| !listed.contains(&it.name)).collect();
    let (mut collection, mut elsewhere) = (Collection::default(), Vec::new());
    for sat in &exams {
        let Exam { label, score, .. } = &sat.kept.exam;
        let result = format!(", which won {:.1}%", 100.0 * score.share());
        if !collection.add(store, sat.player, &sat.name, sat.code.as_ref(), &result)? {
            elsewhere.push(format!("{} (version {label})", sat.name));
        }
    }
    let has_sat: BTreeSet<_> = exams.iter().map(|it| &it.name).collect();
    collection.name("Sat the exam with a file of their own, so ask them for it", elsewhere);
    collection.name("Handed in nothing", class.iter().filter(|name| !has_sat.contains(name)));
    collection.name("Left out, as on no class list", others.iter().map(|it| &it.name));
    Ok(collection)
}

/// Collects what each student last had in the editor, in whichever language.
pub fn drafts(game: GameId, store: &mut Store) -> Result<Collection, Failure> {
    let (mut collection, mut without) = (Collection::default(), Vec::new());
    for name in students(store)?.into_iter().map(|it| it.name) {
        let Some(player) = store.player_called(&name)? else { continue };
        let draft = store.shelf(player)?.texts.into_iter().find(|it| it.key.game == game);
        if !collection.add(store, player, &name, draft.as_ref().map(|it| &it.key), "")? {
            without.push(name);
        }
    }
    collection.name("Saved nothing", without);
    Ok(collection)
}

impl Collection {
    /// Says whether the server had that code.
    fn add(
        &mut self,
        store: &mut Store,
        player: PlayerId,
        name: &Name,
        key: Option<&CodeKey>,
        result: &str,
    ) -> Result<bool, Failure> {
        let Some(key) = key else { return Ok(false) };
        let parts = Starter::of(key.game, key.language).zip(store.code(player, key)?);
        let Some((starter, code)) = parts else { return Ok(false) };
        let file_name = format!("{name}.{}", key.language.word());
        self.report.push(format!("{file_name}: version {}{result}", key.label));
        let text = starter.whole(&file_name, &key.label, &code);
        self.programs.push(Program { file_name, text });
        Ok(true)
    }

    fn name(&mut self, words: &str, names: impl IntoIterator<Item = impl ToString>) {
        let names: Vec<_> = names.into_iter().map(|it| it.to_string()).collect();
        self.report.extend((!names.is_empty()).then(|| format!("{words}: {}.", names.join(", "))));
    }
}
