//! Who gets in under a name, and when a login ends.

use futures::future::join_all;

use crate::support::*;

async fn person(address: std::net::SocketAddr, login: &str) -> Client {
    let mut person = Client::person(address).await;
    person.send(&login.replace(';', "\n")).await;
    person.until("Welcome").await;
    person
}

/// The owner changes the secret on one server, while others play under the name on both.
async fn a_new_secret_ends_every_other_login(own: &Process, other: &Process) {
    let mut owner = own.bot("ada leaked").await;
    let mut others = [
        own.bot("ada leaked").await,
        other.bot("ada leaked").await,
        person(other.address, "name ada leaked").await,
    ];
    others[1].ask("play between").await;
    assert_eq!(owner.last("secret second").await, "OK secret");
    for other in &mut others {
        assert_mentions(&other.rest().await, "BYE kicked Your name has a new secret");
    }
    // A bot that goes on trying the old secret from the owner's address uses up no guesses.
    let mut stale = other.bot("").await;
    for _ in 0..20 {
        stale.refused("name ada leaked", "wrong-secret").await;
    }
    other.bot("ada second").await.finish().await;
    assert_eq!(owner.last("secret third3").await, "OK secret");
    assert_eq!(other.bot("ada third3").await.last("secret fourth").await, "OK secret");
    assert_mentions(&owner.rest().await, "BYE kicked");
}

#[tokio::test]
async fn a_new_secret_ends_the_other_logins_of_one_server() {
    let server = Process::serve(":memory:").await;
    a_new_secret_ends_every_other_login(&server, &server).await;
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn a_new_secret_ends_the_logins_of_other_servers() {
    let db = crate::postgres::database().await;
    let (own, other) = tokio::join!(db.serve(), db.serve());
    a_new_secret_ends_every_other_login(&own, &other).await;
}

#[tokio::test]
async fn the_secret_always_gets_a_person_in() {
    let hall = Hall::start().await;
    let mut oldest = person(hall.address, "name ada hunter2").await;
    let mut bots = join_all((0..16).map(|_| hall.bot("ada hunter2"))).await;
    hall.bot("").await.refused("name ada hunter2", "limit").await;
    let mut people = Vec::new();
    for _ in 0..16 {
        people.push(person(hall.address, "name ada hunter2").await);
    }
    assert_mentions(&oldest.rest().await, "BYE kicked Your name has too many logins");
    assert_eq!(bots[0].last("ping").await, "OK ping");
    people[0].send("ping").await;
    people[0].until("Pong").await;
}

#[tokio::test]
async fn a_name_that_is_left_open_is_told_what_that_means_and_who_can_lock_it() {
    let hall = Hall::start().await;
    assert_mentions(&hall.typed("Ada;4;n;n").await, "anybody can play under it");
    let said = hall.typed("Ada;secret hunter2").await.join(" ");
    assert!(said.split_whitespace().collect::<Vec<_>>().join(" ").contains("admin reset NAME"));
}

pub async fn a_listed_name_needs_no_accents_where_only_one_fits(db: &Db) {
    db.write("class.csv", "First name,Last name\nThị,Trần\nBảo,Lê\nBáo,Lệ\n");
    let list = db.run("admin roster class.csv").await;
    let secret = list.lines().nth(1).unwrap().split(',').nth(1).unwrap();
    let server = db.serve().await;
    let mut bot = server.bot("").await;
    bot.refused("name Thi_Tran", "name-locked").await;
    bot.refused("name Thi_Tran guessed", "wrong-secret").await;
    assert_eq!(bot.last(&format!("name thi_tran {secret}")).await, "OK name Thị_Trần");
    let refusal = bot.last(&format!("name Bao_Le {secret}")).await;
    assert!(["ERR bad-name", "Bảo_Lê", "Báo_Lệ"].iter().all(|it| refusal.contains(it)));
    db.refuses("admin reset Bao_Le", "give one of those").await;
    db.refuses("admin remove Thi_Tran", "did you mean Thị_Trần?").await;

    for typed in ["Thi_Tran", "Thi Tran", "Thị Trần"] {
        let secret = db.run(&format!("admin reset {typed}")).await;
        person(server.address, &format!("Thi_Tran;{}", secret.trim())).await;
    }
    assert_mentions(&bot.rest().await, "BYE kicked");
    let secret = db.run("admin reset Thi_Tran").await;
    db.run("admin ban Thị_Trần").await;
    let login = format!("name Thi_Tran {}", secret.trim());
    server.bot("").await.refused(&login, "not-allowed").await;
}

#[tokio::test]
async fn being_asked_for_the_secret_is_no_error_unless_it_never_comes() {
    let db = Db::file();
    let server = db.serve().await;
    for name in ["Ada", "Bo", "Cy"] {
        server.bot(&format!("{name} hunter2")).await.play("21").await;
    }
    let _sent_at_once = person(server.address, "Ada;hunter2").await;
    let [mut slow, mut stuck] =
        [Client::person(server.address).await, Client::person(server.address).await];
    for (person, name) in [(&mut slow, "Bo"), (&mut stuck, "Cy")] {
        person.send(name).await;
        person.until("The name").await;
    }
    slow.send("hunter2").await;
    slow.until("Welcome").await;
    let players = db.run("admin players").await;
    let problem =
        |name| players.lines().find(|it| it.starts_with(name)).unwrap().contains("locked");
    assert_eq!(["Ada", "Bo", "Cy"].map(problem), [false, false, true], "{players}");
}

#[tokio::test]
async fn a_table_waits_for_a_host_whose_open_name_the_admin_locks() {
    let db = Db::file();
    let server = db.serve().await;
    let mut host = server.bot("Ada").await;
    host.play("21").await;
    let code = crate::tables::open(&mut host, "between 3").await;
    let _seat = crate::tables::seated(server.bot("Bo").await, &code).await;
    let secret = db.run("admin reset Ada").await;
    assert_mentions(&host.rest().await, "BYE kicked");
    assert_eq!(server.bot(&format!("Ada {}", secret.trim())).await.last("start").await, "OK start");
}
