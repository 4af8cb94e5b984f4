//! Takes from the interface the records that a user's files need.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::interface::{Depth, Interface, find};
use crate::load::Files;
use crate::mentions;
use crate::record::{Link, Record};

/// The built-in records that `own` needs, in their order, and then `own`.
pub(crate) fn slice(interface: &Interface, files: &Files, mut own: Vec<Record>, depth: Depth) -> Vec<Record> {
    let mut slicer = Slicer {
        interface,
        depth,
        included: files.items.iter().map(|entry| entry.0).collect(),
        asked: FxHashSet::default(),
        pending: Vec::new(),
        taken: BTreeMap::new(),
        rival_passes: Vec::new(),
    };
    let names: Vec<Arc<str>> =
        own.iter_mut().flat_map(|record| [mentions::own_names(record), mentions::used(record)].concat()).collect();
    if depth == Depth::Bodies {
        slicer.rival_passes = names.iter().collect::<FxHashSet<_>>().iter().flat_map(|it| slicer.passes(it)).collect();
        slicer.pending.push(mentions::FOR_ANALYSIS.into());
    }
    slicer.pending.extend(files.notes.iter().flat_map(|notes| notes.borrow().wanted.clone()));
    slicer.pending.extend(names.into_iter().chain([mentions::ALWAYS.into()]));
    while let Some(name) = slicer.pending.pop() {
        slicer.take(name);
    }
    slicer.taken.into_values().chain(own).collect()
}

struct Slicer<'a> {
    interface: &'a Interface,
    depth: Depth,
    included: FxHashSet<u32>,
    asked: FxHashSet<Arc<str>>,
    pending: Vec<Arc<str>>,
    taken: BTreeMap<u32, Record>,
    /// The built-in passes that the user's files name, whose rules may compete with theirs.
    rival_passes: Vec<u32>,
}

impl Slicer<'_> {
    fn take(&mut self, name: Arc<str>) {
        if !self.asked.insert(name.clone()) {
            return;
        }
        let contents = &self.interface.contents;
        for entry in find(&contents.names, &name) {
            if !self.included.contains(&entry.file) || self.taken.contains_key(&entry.record) {
                continue;
            }
            let records = if self.depth == Depth::Heads { &contents.heads } else { &contents.wholes };
            let mut record = records.get(entry.record as usize);
            if let Link::Rule(passes) = &mut record.link {
                passes.retain(|pass| self.rival_passes.contains(pass));
            }
            if record.base == "Op" {
                self.pending.extend(self.rival_passes.iter().map(|&it| mentions::rules_from(it, record.name()).into()));
            }
            self.pending.extend(mentions::used(&mut record));
            self.taken.insert(entry.record, record);
        }
    }

    fn passes(&self, name: &str) -> Vec<u32> {
        let contents = &self.interface.contents;
        let links = find(&contents.names, name).into_iter().map(|entry| contents.heads.get(entry.record as usize).link);
        links.filter_map(|link| if let Link::Pass(pass) = link { Some(pass) } else { None }).collect()
    }
}
