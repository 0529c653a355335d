//! The open files: their texts, their checks, and what is known of their levels.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{Location, PublishDiagnosticsParams, Uri};
use puzzlec::editor::{Assessment, Document};
use puzzlec::{Files, Place, SourceFile};
use tempfile::TempDir;

use super::costs::Job;
use super::{convert, send};
use crate::input::Disk;

pub struct Workspace {
    /// By the name that the library knows each by, which is its path if it has one.
    buffers: BTreeMap<String, Buffer>,
    revisions: u64,
    jobs: Sender<Job>,
    /// Copies of bundled files, for the editor to open.
    copies: OnceCell<Option<TempDir>>,
}

struct Buffer {
    uri: Uri,
    version: i32,
    text: String,
    /// `None` after a change, until it is checked again.
    checked: Option<Checked>,
}

pub struct Checked {
    pub document: Document,
    /// For as many of its levels as have been solved, in order.
    pub assessments: Vec<Assessment>,
    revision: u64,
    /// The other files that it asked for.
    needs: Vec<PathBuf>,
    cancel: Arc<AtomicBool>,
}

impl Checked {
    pub fn is_solved(&self) -> bool {
        self.assessments.len() == self.document.levels().len()
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl Workspace {
    pub fn new(jobs: Sender<Job>) -> Self {
        Self { buffers: BTreeMap::new(), revisions: 0, jobs, copies: OnceCell::new() }
    }

    pub fn file(&self, uri: &Uri) -> Option<&Checked> {
        self.buffers.get(&convert::name_of(uri))?.checked.as_ref()
    }

    pub fn edit(&mut self, uri: Uri, version: i32, text: String) {
        let name = convert::name_of(&uri);
        self.forget_users_of(&name);
        self.buffers.insert(name, Buffer { uri, version, text, checked: None });
    }

    pub fn close(&mut self, uri: &Uri) {
        let name = convert::name_of(uri);
        self.forget_users_of(&name);
        self.buffers.remove(&name);
        publish(PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
    }

    pub fn disk_changed(&mut self) {
        self.forget(|checked| !checked.needs.is_empty());
    }

    fn forget_users_of(&mut self, name: &str) {
        let path = real_path(name);
        self.forget(|checked| checked.needs.contains(&path));
    }

    fn forget(&mut self, is_stale: impl Fn(&Checked) -> bool) {
        for buffer in self.buffers.values_mut() {
            buffer.checked.take_if(|checked| is_stale(checked));
        }
    }

    /// Checks each file that has changed, publishes what is wrong with it, and starts on its levels.
    pub fn check_changes(&mut self) {
        let stale = self.buffers.iter().filter(|(_, buffer)| buffer.checked.is_none());
        for name in stale.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.revisions += 1;
            let checked = self.check(&name);
            self.buffers.entry(name.clone()).and_modify(|buffer| buffer.checked = Some(checked));
            self.publish(&self.buffers[&name]);
        }
    }

    fn check(&self, name: &str) -> Checked {
        let (buffer, revision) = (&self.buffers[name], self.revisions);
        let files = OpenFiles { buffers: &self.buffers, asked: RefCell::default() };
        let document = Document::new(name, &buffer.text, &files);
        let cancel = Arc::<AtomicBool>::default();
        let job = Job {
            uri: buffer.uri.clone(),
            revision,
            levels: document.levels().to_vec(),
            cancel: cancel.clone(),
        };
        // The solver's thread lives as long as this sender does.
        let _ = self.jobs.send(job);
        Checked { document, assessments: Vec::new(), revision, needs: files.asked.into_inner(), cancel }
    }

    /// Returns whether it is still of use.
    pub fn solved(&mut self, uri: &Uri, revision: u64, assessment: Assessment) -> bool {
        let name = convert::name_of(uri);
        let checked = self.buffers.get_mut(&name).and_then(|buffer| buffer.checked.as_mut());
        let Some(checked) = checked.filter(|checked| checked.revision == revision) else { return false };
        let has_problem = !assessment.problems.is_empty();
        checked.assessments.push(assessment);
        if has_problem {
            self.publish(&self.buffers[&name]);
        }
        true
    }

    fn publish(&self, buffer: &Buffer) {
        let Some(Checked { document, assessments, .. }) = &buffer.checked else { return };
        let problems = assessments.iter().flat_map(|assessment| &assessment.problems);
        let all = document.diagnostics().iter().chain(problems);
        let diagnostics = all.map(|found| convert::diagnostic(found, document, |place| self.locate(place)));
        publish(PublishDiagnosticsParams::new(
            buffer.uri.clone(),
            diagnostics.collect(),
            Some(buffer.version),
        ));
    }

    pub fn locate(&self, place: &Place) -> Option<Location> {
        let uri = match self.buffers.get(&place.file.name) {
            _ if place.file.bundled => convert::uri_of(&self.copy_of(&place.file)?)?,
            Some(buffer) => buffer.uri.clone(),
            None => convert::uri_of(&real_path(&place.file.name))?,
        };
        Some(Location::new(uri, convert::range(&place.file, &place.range)))
    }

    fn copy_of(&self, bundled: &SourceFile) -> Option<PathBuf> {
        let folder = self.copies.get_or_init(|| TempDir::with_prefix("puzzlec-").ok()).as_ref()?;
        let path = folder.path().join(bundled.name.split(' ').next()?);
        (path.exists() || fs::write(&path, &bundled.text).is_ok()).then_some(path)
    }
}

fn publish(params: PublishDiagnosticsParams) {
    send(Notification::new(PublishDiagnostics::METHOD.into(), params));
}

/// A file that is open has the text in the editor, saved or not.
struct OpenFiles<'a> {
    buffers: &'a BTreeMap<String, Buffer>,
    asked: RefCell<Vec<PathBuf>>,
}

impl Files for OpenFiles<'_> {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let wanted = real_path(Path::new(from).with_file_name(path));
        let open = self.buffers.iter().find(|(name, _)| real_path(name) == wanted);
        self.asked.borrow_mut().push(wanted);
        open.map_or_else(|| Disk.read(from, path), |(name, buffer)| Ok((name.clone(), buffer.text.clone())))
    }
}

/// The same for every spelling of a path, if the file exists.
fn real_path(path: impl AsRef<Path>) -> PathBuf {
    fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().into())
}
