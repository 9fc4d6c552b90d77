//! An analysis as steps to go through on the graph. Each step says only what it changes.

use crate::analysis::{Constants, Level, PhiSites, Structure, Task, Visit};
use crate::ir::{Body, InstrId, Shader, VarId};
use crate::playground::names::Names;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// Nobody steps through more, and each step of the search for constants is compared with the last.
const MOST_INSTRUCTIONS: usize = 1_000;
const MOST_VARIABLES: usize = 50;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Walk {
    /// The variable whose phis it finds. The walk without one finds the constants.
    pub variable: Option<String>,
    pub steps: Vec<WalkStep>,
}

/// Blocks go by their positions among the graph's nodes.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WalkStep {
    pub text: String,
    /// What is still to do after it.
    pub worklist: Vec<String>,
    /// The block that it is about, and those that it points at from there.
    pub block: Option<usize>,
    pub outlined: Vec<usize>,
    /// What is said of a block, or of the value in a line, from now on.
    pub tags: Vec<(usize, String)>,
    pub notes: Vec<(usize, String)>,
}

/// One function of a graph.
pub struct Walker<'a> {
    pub shader: &'a Shader,
    pub body: &'a Body,
    pub structure: &'a Structure,
    pub names: &'a Names<'a>,
    /// Where its blocks start among the graph's nodes, and what each is called.
    pub first_node: usize,
    pub labels: Vec<String>,
}

impl Walker<'_> {
    pub fn variables(&self) -> Vec<Walk> {
        let all = PhiSites::of_variables(self.shader, self.body, self.structure);
        let walk = |(id, sites): (VarId, PhiSites)| {
            let name = self.shader.variables[id].name.to_string();
            Walk { steps: self.phi_steps(&name, &sites), variable: Some(name) }
        };
        all.into_iter().take(MOST_VARIABLES).map(walk).collect()
    }

    fn phi_steps(&self, name: &str, sites: &PhiSites) -> Vec<WalkStep> {
        let labels = |blocks: &[usize]| blocks.iter().map(|&it| self.labels[it].clone()).collect();
        let tags = |blocks: &[usize], tag: &str| {
            let text = |block| {
                if sites.stores.contains(block) && tag != "store" {
                    format!("{tag}, store")
                } else {
                    tag.into()
                }
            };
            Vec::from_iter(blocks.iter().map(|block| (self.first_node + block, text(block))))
        };
        let mut steps = vec![WalkStep {
            text: format!(
                "`{name}` is stored in {}. Each goes on the worklist.",
                self.list(&sites.stores)
            ),
            worklist: labels(&sites.stores),
            tags: tags(&sites.stores, "store"),
            ..WalkStep::default()
        }];
        let mut candidates = Vec::new();
        for Visit { block, frontier, new, waiting } in sites.search(self.structure) {
            let (own, edge) = (&self.labels[block], self.list(&frontier));
            let text = match (frontier.len(), new.len()) {
                (0, _) => {
                    format!("{own} has no frontier: no path from it meets one that avoids it.")
                }
                (_, 0) => format!("The frontier of {own} is {edge}, which has been found already."),
                _ => format!(
                    "The frontier of {own} is {edge}. Another value of `{name}` can arrive there, so {} may need a phi, which counts as a store.",
                    self.list(&new)
                ),
            };
            steps.push(WalkStep {
                text,
                worklist: labels(&waiting),
                block: Some(self.first_node + block),
                outlined: frontier.iter().map(|it| self.first_node + it).collect(),
                tags: tags(&new, "phi?"),
                notes: Vec::new(),
            });
            candidates.extend(new);
        }

        candidates.sort_unstable();
        let is_live = sites.live_in(self.structure);
        let (phis, dead): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|&it| is_live[it]);
        let mut text = match &phis[..] {
            [] => format!("`{name}` needs no phi."),
            _ => format!("`{name}` gets a phi in {}.", self.list(&phis)),
        };
        if !dead.is_empty() {
            text +=
                &format!(" One in {} would be dead, since no load could see it.", self.list(&dead));
        }
        let tags = [tags(&phis, "phi"), tags(&dead, "no phi")].concat();
        steps.push(WalkStep { text, tags, ..WalkStep::default() });
        steps
    }

    /// None if the function is too large, or not whole.
    pub fn constant_steps(&self) -> Vec<WalkStep> {
        let (shader, body) = (self.shader, self.body);
        if body.is_fragment || body.instrs().count() > MOST_INSTRUCTIONS {
            return Vec::new();
        }
        let is_unknown = |&id: &InstrId| shader[id].has_value() && !shader[id].is_load_const();
        let values: Vec<_> = body.instrs().filter(is_unknown).collect();
        let mut search = Constants::start(shader, body, self.structure);
        let mut steps = vec![WalkStep {
            text: "At first no block is reached, and each value is at the top of the lattice, ⊤. It can sink to a constant, and from there to ⊥, which means that it varies.".into(),
            worklist: self.tasks(&search),
            tags: (0..self.labels.len()).map(|it| (self.first_node + it, UNREACHED.into())).collect(),
            notes: values.iter().filter_map(|&id| self.note(id, &Level::Unreached)).collect(),
            ..WalkStep::default()
        }];
        let (mut levels, mut is_reached) = (FxHashMap::default(), vec![false; self.labels.len()]);
        while let Some(task) = search.step() {
            let is_news =
                |&id: &InstrId| *search.level(id) != *levels.get(&id).unwrap_or(&Level::Unreached);
            let sunk: Vec<_> = values.iter().copied().filter(is_news).collect();
            levels.extend(sunk.iter().map(|&id| (id, search.level(id).clone())));
            let mut step = WalkStep { worklist: self.tasks(&search), ..WalkStep::default() };
            step.text = match task {
                Task::Sunk(value) => {
                    format!("`{}` has sunk, so its users get another look.", self.names.of(value))
                }
                Task::Edge(from, to) => {
                    step.block = Some(self.first_node + to);
                    let way = from.map_or(String::new(), |it| format!(" from {}", self.labels[it]));
                    if std::mem::replace(&mut is_reached[to], true) {
                        format!(
                            "{} is reached again{way}, so its phis meet what comes that way.",
                            self.labels[to]
                        )
                    } else {
                        step.tags.push((self.first_node + to, String::new()));
                        format!("{} is reached{way}, and its code is evaluated.", self.labels[to])
                    }
                }
            };
            step.text += &self.news(&sunk, &search);
            step.notes = sunk.iter().filter_map(|&id| self.note(id, search.level(id))).collect();
            steps.push(step);
        }

        let constants = levels.values().filter(|level| !level.constants().is_empty()).count();
        let unreached: Vec<_> = (0..is_reached.len()).filter(|&block| !is_reached[block]).collect();
        let mut text = match constants {
            1 => "The worklist is empty, and 1 value is still a constant.".to_owned(),
            _ => format!("The worklist is empty, and {constants} values are still constants."),
        };
        if !unreached.is_empty() {
            text += &format!(" No path reaches {}.", self.list(&unreached));
        }
        steps.push(WalkStep { text, ..WalkStep::default() });
        steps
    }

    fn tasks(&self, search: &Constants) -> Vec<String> {
        let spell = |task: &Task| match *task {
            Task::Edge(None, to) => format!("→ {}", self.labels[to]),
            Task::Edge(Some(from), to) => format!("{} → {}", self.labels[from], self.labels[to]),
            Task::Sunk(value) => self.names.of(value),
        };
        search.worklist.iter().map(spell).collect()
    }

    fn news(&self, sunk: &[InstrId], search: &Constants) -> String {
        const MOST_NAMED: usize = 4;
        let named = sunk.iter().filter(|&&id| self.names.shown_line(id).is_some());
        let spell = |&id: &InstrId| {
            format!("`{}` is {}", self.names.of(id), self.level(id, search.level(id)))
        };
        match &named.map(spell).collect::<Vec<_>>()[..] {
            [] => " No value changes.".into(),
            news if news.len() > MOST_NAMED => format!(" {} values sink.", news.len()),
            news => format!(" Now {}.", in_words(news)),
        }
    }

    fn note(&self, value: InstrId, level: &Level) -> Option<(usize, String)> {
        Some((self.names.shown_line(value)?, self.level(value, level)))
    }

    fn level(&self, value: InstrId, level: &Level) -> String {
        match level {
            Level::Unreached => "⊤".into(),
            Level::Constant(values) => self.names.constant(value, values),
            Level::Varies => "⊥".into(),
        }
    }

    fn list(&self, blocks: &[usize]) -> String {
        in_words(&Vec::from_iter(blocks.iter().map(|&block| self.labels[block].clone())))
    }
}

/// The page draws a block with this tag faintly.
const UNREACHED: &str = "not reached";

fn in_words(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
