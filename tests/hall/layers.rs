//! The direction of imports: a layer names only itself and the layers below it.

use std::fs;
use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

/// Lowest first, as `lib.rs` declares them.
fn layers() -> Vec<String> {
    let root = fs::read_to_string(format!("{SOURCE}/lib.rs")).unwrap();
    let declared =
        root.lines().take_while(|line| !line.starts_with("pub use ")).filter_map(|line| {
            line.trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')
                .map(String::from)
        });
    declared.collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

/// The first name of each path that starts at the crate's root and is not in `allowed`. A file that
/// is `depth` modules deep also reaches the root by that many `super`s.
fn forbidden_imports(source: &str, depth: usize, allowed: &[String]) -> Vec<String> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    // The unit tests at the end of a file are one module deeper.
    let (outer, tests) = {
        let code = code.collect::<Vec<_>>().join("\n");
        let (outer, tests) = code.split_once("\nmod tests {").unwrap_or((&code, ""));
        (outer.to_owned(), tests.to_owned())
    };
    let code = outer.replace(&"super::".repeat(depth), "crate::")
        + &tests.replace(&"super::".repeat(depth + 1), "crate::");
    let first_name =
        |path: &str| path.split(|c: char| !c.is_alphanumeric()).next().map(String::from);
    let names = code.split("crate::").skip(1).filter_map(first_name);
    names.filter(|name| !allowed.contains(name)).collect()
}

#[test]
fn no_import_runs_upward() {
    let layers = layers();
    assert!(layers.len() >= 10, "{layers:?}");
    for (height, layer) in layers.iter().enumerate() {
        let folder = Path::new(SOURCE).join(layer);
        let files = rust_files(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
        for file in files {
            let depth = file.strip_prefix(SOURCE).unwrap().iter().count()
                - usize::from(file.ends_with("mod.rs"));
            let source = fs::read_to_string(&file).unwrap();
            // Only unit tests can name the benchmarks' tools, since no other build has them.
            let found =
                forbidden_imports(&source.replace("crate::tools", ""), depth, &layers[..=height]);
            assert!(found.is_empty(), "{} imports {found:?} from above {layer}", file.display());
        }
    }
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let allowed = ["text".to_owned()];
    for source in [
        "use crate::hall::Hall;",
        "fn f() { crate::hall::open() }",
        "use super::super::hall::Hall;",
        "use crate::{text::Page, hall::Hall};",
        "use crate::Server;",
    ] {
        assert_eq!(forbidden_imports(source, 2, &allowed).len(), 1, "{source}");
    }
    assert!(forbidden_imports("use crate::text::Page;\nuse super::Word;", 2, &allowed).is_empty());
}

#[test]
fn src_can_be_taken_in_at_a_glance() {
    assert!(fs::read_dir(SOURCE).unwrap().count() <= 15);
}
