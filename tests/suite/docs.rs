//! Runs the examples in the README and `docs/`, and follows their links.
//!
//! Each page gets a folder of its own, and its blocks are taken in order:
//!
//! - `pz` is a file, named by a first line `// NAME.pz` if something refers to it. It must pass `check` with no warning,
//!   and its claims must hold. With neither a name nor a `puzzle` line it is a fragment, and is put in an empty game.
//! - `pz failing` is a file that shows a mistake, so `test` must reject it.
//! - `console` has `$ ` lines for the shell, each followed by its exact standard output. A command that exits with 2 or
//!   more is also followed by its standard error.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::harness::{Test, repo};

const EMPTY_GAME: &str = "tile ground\nmove wait { }\ngoal true\n";

#[derive(Default)]
struct Page {
    path: PathBuf,
    blocks: Vec<Block>,
    links: Vec<String>,
    anchors: Vec<String>,
}

struct Block {
    language: String,
    text: String,
    /// The page and line, for messages.
    place: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        let source = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        let (mut language, mut text) = (String::new(), String::new());
        for (event, range) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    if let CodeBlockKind::Fenced(info) = kind {
                        language = info.into_string();
                    }
                }
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => page.blocks.push(Block {
                    language: std::mem::take(&mut language),
                    text: text.clone(),
                    place: format!("{}:{}", path.display(), source[..range.start].lines().count() + 1),
                }),
                _ => {}
            }
        }
        page
    }
}

/// The name by which GitHub links to a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    let markdown = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    markdown.chain([repo("README.md").into()]).map(|path| Page::read(&path)).collect()
}

impl Block {
    fn declares(&self, keyword: &str) -> bool {
        self.text.lines().any(|line| line.split_once(' ').is_some_and(|(first, _)| first == keyword))
    }

    /// Writes a `pz` block into the folder, and gives the file's name.
    fn save(&self, folder: &Test) -> &str {
        let comment = self.text.lines().next().and_then(|line| line.strip_prefix("// "));
        let name = comment.filter(|name| name.ends_with(".pz"));
        let rest = if name.is_none() && !self.declares("puzzle") { EMPTY_GAME } else { "" };
        let name = name.unwrap_or("example.pz");
        fs::write(folder.path(name), format!("{}{rest}", self.text)).unwrap();
        name
    }

    fn check_file(&self, folder: &Test) {
        let name = self.save(folder);
        let checked = folder.run(&["check", name]);
        assert!(checked.code == 0 && checked.stderr.is_empty(), "{}\n{checked}", self.place);
        if self.declares("level") {
            let tested = folder.run(&["test", name]);
            assert_eq!(tested.code, 0, "{}\n{tested}", self.place);
        }
    }

    fn check_failing_file(&self, folder: &Test) {
        let tested = folder.run(&["test", self.save(folder)]);
        assert_ne!(tested.code, 0, "{}: this was meant to fail\n{tested}", self.place);
    }

    fn check_session(&self, folder: &Test) {
        let commands = self.text.lines().filter_map(|line| line.strip_prefix("$ "));
        let session: String = commands.map(|line| format!("$ {line}\n{}", shell(folder, line))).collect();
        assert!(
            session.trim_end() == self.text.trim_end(),
            "{} shows\n{}\nbut the output is\n{session}",
            self.place,
            self.text
        );
    }
}

/// What a page should show under this command.
fn shell(folder: &Test, line: &str) -> String {
    let output = Command::new("sh")
        .args(["-c", &format!("puzzlec() {{ \"$PUZZLEC\" \"$@\"; }}\n{line}")])
        .env("PUZZLEC", env!("CARGO_BIN_EXE_puzzlec"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let errors = if matches!(output.status.code(), Some(0 | 1)) { Vec::new() } else { output.stderr };
    String::from_utf8([output.stdout, errors].concat()).unwrap()
}

#[test]
#[cfg_attr(not(unix), ignore = "the sessions are written for `sh`")]
fn examples_do_what_the_pages_show() {
    for page in pages() {
        let folder = Test::new();
        for block in &page.blocks {
            match block.language.as_str() {
                "pz" => block.check_file(&folder),
                "pz failing" => block.check_failing_file(&folder),
                "console" => block.check_session(&folder),
                _ => {
                    let is_example = ["puzzle", "tile", "piece", "$"].iter().any(|word| block.declares(word));
                    assert!(!is_example, "{}: mark this `pz` or `console`, so that it is run", block.place);
                }
            }
        }
    }
}

#[test]
fn relative_links_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_heading = || Page::read(&target).anchors.iter().any(|anchor| anchor == heading);
            if !(target.exists() && (heading.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
