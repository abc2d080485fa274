//! One page of a board or of a search in it, with the players who have yet to qualify.

use compact_str::CompactString;
use deunicode::{deunicode, deunicode_char};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use super::rankings::Entry;
use super::{Board, Kind, Leaderboard, Order, Place, Query, Record, Row};
use crate::limits::SEARCHED_ROWS;
use crate::player::{Name, PlayerRef};

/// Which of a board's rows are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    pub query: Query,
    pub skip: usize,
    /// A part of a name's key, or empty for every row.
    pub find: CompactString,
}

pub struct BoardPage {
    pub board: Board,
    /// Whether a later page has anybody.
    pub has_more: bool,
    /// The later rows that share the last row's rank.
    pub more_tied: usize,
    /// Players who have yet to qualify. They fill what room is left after the board's last row.
    pub qualifying: Vec<Qualifier>,
    /// The board's rows before the named player's first. Among ties, a rank does not tell this.
    pub rows_before: Option<usize>,
}

pub struct Qualifier {
    pub name: Name,
    pub kind: Kind,
    pub record: Record,
    /// More rounds, or more ladder matches.
    pub needs: u64,
}

impl Leaderboard {
    /// A search covers only the leading rows, but finds the `named` player at any rank.
    pub fn page(&mut self, selection: &Selection, named: Option<PlayerRef>) -> BoardPage {
        self.catch_up();
        let Selection { query, skip, ref find } = *selection;
        let mut board = self.board(query, &[]);
        let (mut total, mut more_tied) = (board.players, 0);
        if find.is_empty() {
            let entries = self.stretch(query, skip, query.rows);
            board = self.board(query, &entries);
            if let Some((last, _)) = entries.last() {
                more_tied = self.rank(query, last.score - 1) - 1 - skip - entries.len();
            }
        } else {
            let found = self.search(selection, named);
            total = found.len();
            board.rows = found.into_iter().skip(skip).take(query.rows).collect();
        }
        let room = query.rows - board.rows.len();
        let mut qualifying = self.qualifying(selection, skip.saturating_sub(total), room + 1);
        let more_qualifying = qualifying.split_off(room.min(qualifying.len())).len();
        let has_more = total > skip + board.rows.len() || more_qualifying > 0;
        let rows_before = named.and_then(|player| self.rows_before(query, player));
        BoardPage { board, has_more, more_tied, qualifying, rows_before }
    }

    fn rows_before(&self, query: Query, player: PlayerRef) -> Option<usize> {
        let before = |kind: &Kind| {
            let own =
                Entry::of(player.index, &self.career(player, *kind), query.game, query.order)?;
            Some(self.count_before(query, &own, *kind))
        };
        query.league.kinds().iter().filter_map(before).min()
    }

    fn count_before(&self, query: Query, entry: &Entry, own: Kind) -> usize {
        let ahead = self.of_league(query).map(|(kind, ranking)| {
            ranking.count(&|it| it.compare(entry, &self.members).then(kind.cmp(&own)).is_lt())
        });
        ahead.sum()
    }

    pub(super) fn stretch(&self, query: Query, skip: usize, rows: usize) -> Vec<(Entry, Kind)> {
        // Each kind's share of the skipped rows, by bisection.
        let skipped = |own: Kind| {
            let ranking = self.rankings.ranking(query.game, query.order, own);
            ranking.count(&|entry| self.count_before(query, entry, own) < skip)
        };
        let mut entries = self.merged(query, |kind, _| {
            let start = if skip == 0 { 0 } else { skipped(kind) };
            start..start + rows
        });
        entries.truncate(rows);
        entries
    }

    fn search(&mut self, selection: &Selection, named: Option<PlayerRef>) -> Vec<Row> {
        let query = selection.query;
        let (mut entries, fits) = (self.stretch(query, 0, SEARCHED_ROWS), self.fits(selection));
        entries.retain(fits);
        let mut rows = self.board(query, &entries).rows;
        for (player, kind) in named.into_iter().flat_map(|it| Kind::ALL.map(|kind| (it, kind))) {
            match self.place(query, player, kind) {
                Place::Ranked(row) if !rows.contains(&row) => rows.push(row),
                _ => {}
            }
        }
        rows
    }

    /// Players who are not on the board yet, by wins, which roughly puts the nearest first.
    fn qualifying(&self, selection: &Selection, skip: usize, most: usize) -> Vec<Qualifier> {
        let query = selection.query;
        if query.rows == 0 || matches!(query.order, Order::Wins | Order::Chips) {
            return Vec::new();
        }
        let leading = self.stretch(Query { order: Order::Wins, ..query }, 0, SEARCHED_ROWS);
        let fitting = leading.into_iter().filter(self.fits(selection));
        let qualifiers = fitting.filter_map(|(entry, kind)| {
            let member = &self.members[entry.index as usize];
            let career = member.records.career(kind);
            let needs = query.order.score(&career, query.game).err()?;
            let (name, record) = (member.name.clone(), career.record(query.game));
            Some(Qualifier { name, kind, record, needs })
        });
        qualifiers.skip(skip).take(most).collect()
    }

    /// A name fits as it is spelt, by its bare letters, or by how those sound in ASCII.
    fn fits(&self, Selection { find, .. }: &Selection) -> impl Fn(&(Entry, Kind)) -> bool {
        let letters = bare(find);
        let has_letters = move |text: &str| !letters.is_empty() && bare(text).contains(&letters);
        move |(entry, _)| {
            find.is_empty() || {
                let key = self.members[entry.index as usize].name.key();
                key.contains(find.as_str())
                    || has_letters(&key)
                    || !key.is_ascii() && has_letters(&deunicode(&key))
            }
        }
    }
}

/// A key's letters and digits, without separators or the accents of any script.
fn bare(key: &str) -> String {
    let mut letters = String::new();
    for c in key.nfd().filter(|c| c.is_alphanumeric() && canonical_combining_class(*c) == 0) {
        // Unicode does not take apart such Latin letters as ø and ł.
        match deunicode_char(c).filter(|_| c < '\u{2b0}') {
            Some(plain) => letters += plain,
            None => letters.push(c),
        }
    }
    letters.make_ascii_lowercase();
    letters
}
