//! The text voice, line by line, with loaded dice.

use unicode_width::UnicodeWidthStr;

use crate::support::*;

const ROLL: &str = "Would you like to roll again? (yes/no)";
const PLAY: &str = "Would you like to play? (yes/no)";
const BET: &str = "How much would you like to bet? (enter an integer less than or equal to 100)";
const FACE: &str = "A six sided die will be rolled. Guess the number? (1-6)";
const OFFER: &str = "We can play again if you bet 100? (yes/no)";
const SECOND: &str = "You know the game, guess the die number? (1-6)";
const BETWEEN: &str = "In between [y / n] :";
const AGAIN: &str = "Do you wish to play again [y / n] :";
const INVALID: &str = "Invalid input. Game Over.";
const DASHES: &str = "---------------------------------------------";

async fn check(cases: &[(&str, &[&str])]) {
    let hall = Hall::start().await;
    for (script, expected) in cases {
        assert_in_order(&hall.typed(&format!("guest;{script}")).await, expected);
    }
}

#[tokio::test]
async fn twentyone() {
    let seven = "You rolled 3 and 4. Your score is 7.";
    check(&[
        (
            "load 3 4 6 3 16;1;yes;no",
            &[
                seven,
                ROLL,
                "You rolled 6 and 3. Your score is 16.",
                ROLL,
                "The house drew 16.",
                "You won!",
            ],
        ),
        ("load 3 4 6 3 17;21; HIT ;Stand", &["The house drew 17.", "You lost!"]),
        ("load 6 6 4 5;twentyone;sure", &["You rolled 4 and 5. Your score is 21.", "You won!"]),
        ("load 6 6 5 5;play 21;roll", &["You rolled 5 and 5. Your score is 22.", "You lost!"]),
        (
            "load 3 4 15;1;maybe;;nope",
            &[ROLL, "Type y to roll again, or n to stick.", ROLL, ROLL, "You lost!"],
        ),
        (
            "strict on;load 3 4 1 1 15;1;YES;y",
            &["You rolled 1 and 1. Your score is 9.", ROLL, "The house drew 15."],
        ),
    ])
    .await;
}

#[tokio::test]
async fn guess() {
    let too_much = "Sorry, bet is too much. Game Over.";
    let (bet_help, face_help) =
        ("A bet is a whole number from 1 to 100.", "A face is a number from 1 to 6.");
    check(&[
        ("2;no", &["Welcome to the Dice Game", PLAY, "Okay you don't want to play. Game Over."]),
        ("2;what", &[PLAY, INVALID]),
        ("strict on;2;y", &[PLAY, INVALID]),
        ("2;yes;101", &[BET, too_much]),
        (&format!("2;yes;{}", "9".repeat(40)), &[BET, too_much]),
        (
            "load 4;2;yes;50;4",
            &[
                "If you guess correctly you win 100",
                FACE,
                "The die shows 4.",
                "Congratulations, you won 100",
            ],
        ),
        ("load 4;guess;ok;50;3", &["The die shows 4.", "Sorry, you lost 50"]),
        (
            "load 4;2;y;0;-5;2.5;five;21;4",
            &[
                BET,
                bet_help,
                BET,
                bet_help,
                BET,
                bet_help,
                BET,
                bet_help,
                BET,
                "Congratulations, you won 42",
            ],
        ),
        (
            "load 4;2;y;5;7;0;4",
            &[FACE, face_help, FACE, face_help, FACE, "Congratulations, you won 10"],
        ),
    ])
    .await;
}

#[tokio::test]
async fn double() {
    let welcome = "Welcome to the Dice Game, you can choose to play twice!";
    check(&[
        (
            "load 1;3;yes;50;1;no",
            &[welcome, PLAY, BET, FACE, "Congratulations, you won 100", OFFER, "Fine! You won 100"],
        ),
        ("load 2;3;yes;50;1;no", &["You lost 50", OFFER, "Fine! You lost 50"]),
        ("load 1 1;3;yes;50;1;yes;1", &[OFFER, SECOND, "Lucky you, two wins! Total winnings 300"]),
        ("load 2 1;3;yes;50;1;yes;1", &["Lost first bet, but won second bet! Total winnings 150"]),
        ("load 2 2;3;yes;50;1;yes;1", &["You lost both bets. Total loss 150"]),
        ("load 1 2;3;yes;50;1;yes;1", &["Won first bet, but lost second bet. You are even."]),
        (
            "load 1;3;yes;50;1;what;n",
            &[OFFER, "Type y to bet again, or n to stop.", OFFER, "Fine! You won 100"],
        ),
        ("strict on;load 1;3;yes;50;1;y", &[OFFER, INVALID, "Fine! You won 100"]),
        ("load 1;3;yes;50;1;yes;leave", &[SECOND, "Fine! You won 100"]),
    ])
    .await;
}

#[tokio::test]
async fn between() {
    let (won, lost, results) = ("Congrats, you win!", "Sorry, you lose!", "Computer Dice Results");
    check(&[
        (
            "load 5 1 9 1 12 12 7 7 7;4;n;y;y;y;n;n",
            &[
                "Welcome to Computer Dice",
                DASHES,
                DASHES,
                "Player",
                "5 1",
                BETWEEN,
                "9",
                won,
                AGAIN,
                "1 12",
                "12",
                lost,
                "7 7",
                BETWEEN,
                won,
                results,
                DASHES,
                "You played 3 rounds",
                "Rounds won : 2",
                "Rounds lost : 1",
                DASHES,
            ],
        ),
        ("load 5 1 3;4;leave", &["3", lost, results, "You played 1 round"]),
        (
            "load 5 1 3;4;y;quit",
            &[won, AGAIN, results, "You played 1 round", "BYE quit Thanks for playing."],
        ),
    ])
    .await;
    let strict = Hall::start().await.typed("strict on;load 5 1 3;4;yes;y;no;n").await;
    for question in [BETWEEN, AGAIN] {
        assert!(strict.windows(2).any(|pair| pair == [question, question]));
    }
}

#[tokio::test]
async fn the_greeting_fits_a_screen_and_two_entries_roll_dice() {
    let hall = Hall::start().await;
    let greeting = Client::connect(hall.address).await.finish().await;
    assert!(greeting.len() <= 20 && greeting.iter().all(|line| !line.trim().is_empty()));
    assert!(greeting.iter().all(|line| !line.starts_with("OK") && !line.starts_with("ERR")));
    assert_mentions(&hall.typed("Ada;1").await, "You rolled ");
    let pips = [
        "+-------+ +-------+",
        "| o     | | o   o |",
        "|   o   | |       |",
        "|     o | | o   o |",
    ];
    assert_in_order(&hall.typed("load 3 4;1").await, &pips);
}

#[tokio::test]
async fn text_is_narrow_whole_lines_without_escapes() {
    let hall = Hall::start().await;
    let wide = "李".repeat(20);
    let script = format!(
        "{wide};{}top rate;top chips;stats;who;help;help top;rules 4;top x;{wide}x;\u{9b}2J;name {wide}",
        "guess 100 1;".repeat(20)
    );
    let text =
        String::from_utf8(session(hall.address, [script.replace(';', "\n").as_bytes()]).await)
            .unwrap();
    assert!(text.ends_with("\r\n"));
    for line in text.split("\r\n") {
        assert!(line.width() <= 79 && !line.contains(char::is_control), "{line:?}");
    }
}

#[tokio::test]
async fn commands_work_at_a_question_and_are_never_answers() {
    let hall = Hall::start().await;
    let lines = hall.typed("Ada;strict on;load 3 4 15;1;ping;rules;play 2;guess;score;no").await;
    let busy = "That must wait until the game is over. Answer first, or type: leave";
    assert_in_order(
        &lines,
        &[ROLL, "Pong.", ROLL, ROLL, busy, ROLL, busy, ROLL, ROLL, "The house drew 15."],
    );
}

#[tokio::test]
async fn people_are_understood_and_told_what_to_type() {
    let hall = Hall::start().await;
    for (script, words) in [
        ("guest;hlep", "Did you mean: help"),
        ("guest;betwen", "Did you mean: play between"),
        ("guest;xyzzy", "Type help"),
        ("guest;yes", "No question is open"),
        ("?", "help top"),
        ("menu", "4  between"),
        ("leaderboard", "Nobody is on this board yet"),
        ("exit", "BYE quit"),
        ("q", "BYE quit"),
        ("guess 5 1;play again", PLAY),
        ("guess 5 1", "Guests are not ranked"),
        ("Ada;guess 5 1", "You are the only person on the board"),
        ("Ada;practice guess 5 1", "That was practice"),
        ("Bo;guess 5 1;top rate", "19 more rounds to qualify"),
    ] {
        assert_mentions(&hall.typed(script).await, words);
    }
}

#[tokio::test]
async fn color_adds_escapes_and_a_watch_that_redraws() {
    let hall = Hall::start().await;
    let mut person = hall.person().await;
    person.send("color on\nwatch").await;
    assert_mentions(&person.until("\x1b[2mWatching").await, "\x1b[H\x1b[J");
    person.send("\ncolor off\ntop").await;
    let lines = person.finish().await;
    assert_in_order(&lines, &["Color is off.", "All games, by wins, humans only: 0 players"]);
}
