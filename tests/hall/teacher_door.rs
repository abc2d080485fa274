//! Who gets into the teacher's page, and from where.

use crate::saved_code::Author;
use crate::support::*;
use crate::web;

const PROXIED: &str = "--trusted-proxy 127.0.0.1 --web-url https://dice.example.org";

/// They are read from the router, so that a new one cannot be forgotten here.
fn routes() -> Vec<String> {
    let router = include_str!("../../src/net/web/admin/mod.rs");
    let paths = router.split("\"/api/admin/").skip(1).map(|it| it.split('"').next().unwrap());
    let routes: Vec<_> = paths.map(|it| it.replace("{deed}", "remove?name=Ada")).collect();
    assert_eq!(routes.len(), router.matches(".route(").count());
    routes
}

async fn assert_refused(who: &Teacher, expected: u16) {
    for route in routes() {
        let token_or_not = who.send(&route, &who.token).await;
        assert_eq!(token_or_not.0, expected, "{route} with {}", who.headers);
    }
}

async fn serve(db: &Db, flags: &str) -> Process {
    let mut command = dicehall();
    command.env("RUST_LOG", "trace").args(["--db", &db.name]).args(flags.split_whitespace());
    Process::spawn(&mut command).await
}

fn with_headers(teacher: &Teacher, headers: &str) -> Teacher {
    Teacher { headers: headers.replace(';', "\r\n") + "\r\n", ..teacher.clone() }
}

#[tokio::test]
async fn every_route_refuses_a_stranger_a_student_and_an_old_link() {
    let db = Db::file();
    let mut server = serve(&db, "").await;
    let student = Author::of(&server, "Ada hunter2").await;
    let (mut teacher, key) = (Teacher::at(server.web.unwrap()), Teacher::new_key(&db).await);
    teacher.log_in(&key).await;
    let late = Teacher::new_key(&db).await;
    let life = "SELECT max(expires) - CAST(strftime('%s') AS INTEGER) FROM admin_links";
    assert!((1..=600).contains(&sql::number(&db, life).await));
    sql::execute(&db, "UPDATE admin_links SET expires = expires - 601").await;
    for token in ["", "hunter2", &student.pass, &key, &late] {
        assert_refused(&Teacher { token: token.into(), ..teacher.clone() }, 401).await;
    }
    assert_eq!(teacher.ask("lesson?game=liar", "").await["students"][0]["name"], "Ada");

    // A link is no login until it has been traded for one.
    let unused = Teacher::new_key(&db).await;
    assert_eq!(Teacher { token: unused.clone(), ..teacher.clone() }.status("stay").await, 401);
    let other = Teacher::of(&db, server.web).await;
    other.ask("logout", "").await;
    assert_refused(&other, 401).await;
    assert_eq!(teacher.status("stay").await, 200);

    let log = server.logged("has logged in").await;
    server.kill().await;
    let files = std::fs::read_dir(&db.folder).unwrap().map(|it| it.unwrap().path());
    let stored: Vec<_> = files.flat_map(|it| std::fs::read(it).unwrap()).collect();
    for secret in [&key, &unused, &teacher.token] {
        assert!(!log.contains(secret) && !String::from_utf8_lossy(&stored).contains(secret));
    }
    let server = db.serve().await;
    assert_refused(&Teacher { token: teacher.token, ..Teacher::at(server.web.unwrap()) }, 401)
        .await;
}

#[tokio::test]
async fn of_browsers_that_race_for_one_link_only_one_gets_in() {
    let db = Db::file();
    let server = db.serve().await;
    let (browser, key) = (Teacher::at(server.web.unwrap()), Teacher::new_key(&db).await);
    let replies = futures::future::join_all((0..8).map(|_| browser.send("login", &key))).await;
    assert_eq!(replies.iter().filter(|it| it.0 == 200).count(), 1);
}

#[tokio::test]
async fn a_login_ends_when_only_the_page_itself_has_asked_for_hours() {
    let db = Db::file();
    let (_hall, web) = web::start(|config| config.db = db.name.clone()).await;
    let teacher = Teacher::of(&db, Some(web)).await;
    for (route, status) in [("stay", 200), ("lesson?game=pig", 200), ("lesson?game=pig", 401)] {
        skip(2 * 3600).await;
        assert_eq!(teacher.status(route).await, status);
    }
}

#[tokio::test]
async fn a_login_is_of_no_use_to_another_site_or_through_an_untrusted_proxy() {
    let db = Db::file();
    let server = db.serve().await;
    let teacher = Teacher::of(&db, server.web).await;
    let (web, port) = (teacher.web, teacher.web.port());
    for headers in [
        format!("Host: {web}"),
        format!("Host: {web};Origin: null"),
        format!("Host: {web};Origin: http://other.example"),
        format!("Host: {web};Origin: http://127.0.0.1:1"),
        format!("Host: rebound.example:{port};Origin: http://rebound.example:{port}"),
        "Host: localhost;Origin: http://localhost".into(),
        format!("Host: {web};Origin: http://{web};X-Forwarded-For: 127.0.0.1"),
        format!("Host: {web};Origin: http://{web};Via: 1.1 proxy"),
    ] {
        assert_refused(&with_headers(&teacher, &headers), 403).await;
    }
    assert_refused(&Teacher { version: "1.0", ..teacher.clone() }, 403).await;
    for method in ["GET", "OPTIONS"] {
        for route in routes() {
            assert_ne!(Teacher { method, ..teacher.clone() }.status(&route).await / 100, 2);
        }
    }
    let by_name = format!("Host: localhost:{port};Origin: http://localhost:{port}");
    assert_eq!(with_headers(&teacher, &by_name).status("stay").await, 200);
}

#[tokio::test]
async fn through_a_trusted_proxy_it_takes_https_and_nobody_is_local() {
    let db = Db::file();
    let server = serve(&db, PROXIED).await;
    assert!(db.run("admin link").await.starts_with("https://dice.example.org/admin#"));
    let local = Teacher::at(server.web.unwrap());
    let own = "Host: dice.example.org;Origin: https://dice.example.org;X-Forwarded-For: 192.0.2.1";
    let mut teacher = with_headers(&local, &format!("{own};X-Forwarded-Proto: https"));
    teacher.log_in(&Teacher::new_key(&db).await).await;
    assert_eq!(teacher.status("stay").await, 200);
    for headers in [
        own.into(),
        format!("{own};X-Forwarded-Proto: https, http"),
        format!("{own};X-Forwarded-Proto: https").replace("https://dice", "https://other"),
    ] {
        assert_refused(&with_headers(&teacher, &headers), 403).await;
    }
    assert_refused(&Teacher { token: teacher.token, ..local }, 403).await;
}

#[tokio::test]
async fn behind_a_proxy_without_https_there_is_no_way_in() {
    for (flags, preamble) in [
        ("--trusted-proxy 127.0.0.1", ""),
        ("--web-url https://dice.example.org", ""),
        ("--trusted-proxy 127.0.0.1 --web-url http://dice.example.org", ""),
        (
            "--trusted-proxy 127.0.0.1 --proxy-protocol web",
            "PROXY TCP4 127.0.0.1 127.0.0.1 1 2\r\n",
        ),
    ] {
        let db = Db::file();
        let server = serve(&db, flags).await;
        db.refuses("admin link", "behind a proxy without HTTPS").await;
        assert_refused(&Teacher { preamble, ..Teacher::at(server.web.unwrap()) }, 403).await;
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn open_hands_the_link_to_a_browser_and_to_no_pipe() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;

    let db = Db::file();
    db.write("xdg-open", "#!/bin/sh\necho \"$1\" >> opened\n");
    let path = |file| db.folder.path().join(file);
    std::fs::set_permissions(path("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let double_click = || {
        let mut command = dicehall();
        command.current_dir(&db.folder).env("PATH", db.folder.path());
        command.args(["--db", &db.name, "--open"]).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    };
    let opened = async |count| {
        let read = || std::fs::read_to_string(path("opened")).unwrap_or_default();
        eventually(async || read().matches('\n').count() == count).await;
        let links = read();
        let (origin, key) = links.lines().last().unwrap().split_once("/admin#").unwrap();
        Teacher::at(origin["http://".len()..].parse().unwrap()).log_in(key).await;
        (origin["http://".len()..].to_owned(), key.to_owned())
    };
    let mut first = double_click().spawn().unwrap();
    let (web, key) = opened(1).await;
    let second = double_click().args(["--web", &web]).output().await.unwrap();
    assert!(second.status.success(), "{second:?}");
    let (_, later_key) = opened(2).await;
    first.start_kill().unwrap();
    let printed = format!("{:?}{second:?}", first.wait_with_output().await.unwrap());
    assert!(printed.contains("listening on") && printed.contains("running already"), "{printed}");
    assert!(!printed.contains(&key) && !printed.contains(&later_key));
}
