//! Joins the pages' modules into one script, so that a visit fetches one file and no build needs npm.
//!
//! It reads only imports of `{ names }` or `* as name`, and `export` before a declaration, each at the
//! start of a line. ESLint keeps the modules to those forms. They may not import each other in a cycle.
//! Comment lines and indents are left out, so a string may not span lines.

use std::fmt::Write;

/// The script that runs `main`, after all that it imports. `source` gives a module by its full path.
pub fn link(main: &str, source: impl Fn(&str) -> Option<String>) -> Result<String, String> {
    let mut linker = Linker { source, begun: Vec::new(), done: Vec::new(), script: String::new() };
    linker.add(main)?;
    Ok(format!("const $modules = {{}};\n{}", linker.script))
}

struct Linker<Source> {
    source: Source,
    begun: Vec<String>,
    done: Vec<String>,
    script: String,
}

impl<Source: Fn(&str) -> Option<String>> Linker<Source> {
    /// A module becomes a function that is called at once, and returns its exports.
    fn add(&mut self, path: &str) -> Result<(), String> {
        if self.begun.iter().any(|it| it == path) {
            let is_done = self.done.iter().any(|it| it == path);
            return is_done.then_some(()).ok_or(format!("{path} imports itself through others."));
        }
        self.begun.push(path.into());
        let text = (self.source)(path).ok_or(format!("There is no module {path}."))?;
        let (mut body, mut exports, mut lines) = (String::new(), Vec::new(), text.lines());
        while let Some(line) = lines.next() {
            if let Some(start) = line.strip_prefix("import ") {
                let mut import = start.to_owned();
                while !import.ends_with("\";") {
                    import += lines.next().ok_or(format!("An import in {path} has no end."))?;
                }
                let (names, from) =
                    import.split_once(" from \"").ok_or(format!("{path} imports no names."))?;
                let from = resolve(path, from.trim_end_matches("\";"));
                self.add(&from)?;
                let pattern = names.trim_start_matches("* as ").replace(" as ", ": ");
                let _ = writeln!(body, "const {pattern} = $modules[{from:?}];");
            } else if !is_comment(line) {
                let declaration = line.strip_prefix("export ");
                exports.extend(declaration.and_then(declared_name));
                let _ = writeln!(body, "{}", declaration.unwrap_or(line).trim_start());
            }
        }
        let exports = exports.join(", ");
        let _ = writeln!(
            self.script,
            "$modules[{path:?}] = (() => {{\n{body}return {{ {exports} }};\n}})();"
        );
        self.done.push(path.into());
        Ok(())
    }
}

/// A line of nothing but a comment, as Prettier lays one out. Those are a quarter of what would be sent.
fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let is_in_block = line == "*" || ["/*", "* ", "*/"].iter().any(|it| line.starts_with(it));
    line.starts_with("//") || is_in_block && line.split_once("*/").is_none_or(|it| it.1.is_empty())
}

fn declared_name(declaration: &str) -> Option<&str> {
    let mut words = declaration.split([' ', '(', '*']);
    words.find(|word| !["", "async", "function", "class", "const"].contains(word))
}

fn resolve(importer: &str, path: &str) -> String {
    if !path.starts_with('.') {
        return path.into();
    }
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linked(modules: &[(&str, &str)]) -> Result<String, String> {
        link(modules[0].0, |path| Some(modules.iter().find(|it| it.0 == path)?.1.into()))
    }

    #[test]
    fn a_module_comes_once_and_before_those_that_import_it() {
        let script = linked(&[
            (
                "/a/main.js",
                "import {\r\n  x as y,\r\n} from \"../b.js\";\r\nimport { f } from \"/b.js\";",
            ),
            (
                "/b.js",
                "/**\n * One.\n */\nexport const x = 1;\n// Two.\nexport async function f() {}",
            ),
        ]);
        let expected = r#"const $modules = {};
$modules["/b.js"] = (() => {
const x = 1;
async function f() {}
return { x, f };
})();
$modules["/a/main.js"] = (() => {
const {  x: y,} = $modules["/b.js"];
const { f } = $modules["/b.js"];
return {  };
})();
"#;
        assert_eq!(script.unwrap(), expected);
    }

    #[test]
    fn a_cycle_or_a_missing_module_is_named() {
        let modules = [
            ("/a.js", r#"import { b } from "./b.js";"#),
            ("/b.js", r#"import { a } from "./a.js";"#),
        ];
        assert_eq!(linked(&modules).unwrap_err(), "/a.js imports itself through others.");
        assert_eq!(linked(&modules[..1]).unwrap_err(), "There is no module /b.js.");
    }
}
