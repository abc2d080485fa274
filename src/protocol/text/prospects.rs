//! Tells a person where they stand and what is near, after a round and on coming back.

use textwrap::core::display_width;

use crate::limits::TEXT_COLUMNS;
use crate::play::leaderboard::{Prospect, Record};
use crate::player::{Kind, Name};
use crate::protocol::{AfterRound, Homecoming};
use crate::text::{Page, ago, counted, grouped};

const NAMED_COMPANY: usize = 2;

pub fn after_round(after: &AfterRound, page: &mut Page<'_>) {
    match after {
        AfterRound::Practice => page.say("That was practice, so it is not on the board."),
        AfterRound::Guest => {
            page.say("Guests are not ranked. To get on the board, type: name YOURNAME")
        }
        AfterRound::Ranked(prospect) => {
            let Record { wins, rounds, chips, .. } = prospect.own.record;
            let (wins, rounds) = (counted(wins, "win"), counted(rounds, "round"));
            let chips = if chips == 0 { "" } else { &format!(", and {chips:+} chips") };
            page.say(format!("{}, with {wins} in {rounds}{chips}.", place(prospect)));
            if let Some(goal) = chase(prospect).or_else(|| rating(prospect)) {
                page.say(goal);
            }
        }
    }
    page.say("Type again for another round, menu for the games, or top for the board.");
}

/// It takes three lines at most, so each has only those of its sentences that fit.
pub fn homecoming(news: &Homecoming, page: &mut Page<'_>) {
    let prospect = news.prospect.as_ref();
    let standing = prospect.map(|prospect| {
        let change = match news.last_place.filter(|_| prospect.people > 1) {
            Some(last) if last < prospect.own.rank as u64 => format!(", down from {last}"),
            Some(last) if last > prospect.own.rank as u64 => format!(", up from {last}"),
            Some(_) => ", as before".to_owned(),
            None => String::new(),
        };
        format!("{}{change}.", place(prospect))
    });
    let house =
        news.next_to_beat().map(|(game, bot)| format!("Next to beat: play {game} {}", bot.name()));
    let lines = [
        [standing, prospect.and_then(|it| chase(it).or_else(|| lead(it)))],
        [company(&news.company), house.or_else(|| prospect.and_then(rating))],
        bot(news),
    ];
    for sentences in lines {
        let line = sentences.into_iter().flatten().reduce(|line, more| {
            let both = format!("{line} {more}");
            if display_width(&both) < TEXT_COLUMNS { both } else { line }
        });
        line.into_iter().for_each(|line| page.say(line));
    }
}

fn place(Prospect { own, people, .. }: &Prospect) -> String {
    match people {
        1 => "You are the only person on the board".to_owned(),
        _ => format!("You are number {} of {people} people", own.rank),
    }
}

fn chase(Prospect { own, rival, .. }: &Prospect) -> Option<String> {
    let rival = rival.as_ref()?;
    Some(match rival.record.wins.checked_sub(own.record.wins)? {
        0 => "One more win takes the lead.".to_owned(),
        gap => format!("{} is {} ahead.", rival.name, counted(gap, "win")),
    })
}

fn lead(Prospect { own, rival, .. }: &Prospect) -> Option<String> {
    let rival = rival.as_ref()?;
    Some(format!(
        "{} is {} behind.",
        rival.name,
        counted(own.record.wins.checked_sub(rival.record.wins)?, "win")
    ))
}

fn rating(prospect: &Prospect) -> Option<String> {
    let (game, needs) = prospect.next_rating?;
    let matches = if needs == 1 { "1 match".to_owned() } else { format!("{needs} matches") };
    Some(format!("A rating is {matches} away: play {game}"))
}

fn company(people: &[Name]) -> Option<String> {
    let named: Vec<_> = people.iter().take(NAMED_COMPANY).map(Name::as_str).collect();
    let more = if people.len() > named.len() { " and others" } else { "" };
    (!named.is_empty()).then(|| format!("Here now: {}{more}.", named.join(", ")))
}

fn bot(news: &Homecoming) -> [Option<String>; 2] {
    let when = |unix_time| ago(news.unix_time.saturating_sub(unix_time));
    if let Some(trouble) = &news.trouble {
        return [
            Some(format!("Your bot had an error {}.", when(trouble.unix_time))),
            Some("For more: stats".into()),
        ];
    }
    let last = news.newest(Kind::Bot).and_then(|(history, tally)| {
        let ((opponent, score), game) = (tally.against.last()?, history.game);
        let whom = if opponent.starts_with('@') { &format!(" against {opponent}") } else { "" };
        let (wins, matches) = (grouped(score.wins), grouped(score.matches));
        Some((
            format!("Your bot has won {wins} of {matches}{whom}."),
            format!("For more: report {game}"),
        ))
    });
    last.unzip().into()
}
