//! Two sweeps through the function. The first spills words until no moment needs too many registers. The
//! second then always finds one free.

use super::words::Words;
use crate::ir::Edges;
use std::{cmp::Reverse, collections::BinaryHeap};

/// A copy is saved if a word gets the place of the phi that it feeds, or of the phi that that one feeds.
const FOLLOWED_PHIS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(usize),
    /// A word of scratch memory.
    Slot(usize),
}

pub struct Assignment {
    /// For each word. One that nothing reads has none.
    pub places: Vec<Option<Place>>,
    /// For each moment, the spilled words that pass through a register there, and that register.
    pub visits: Vec<Vec<(usize, usize)>>,
    /// For each moment with copies, the registers that hold nothing there.
    pub idle: Vec<Vec<usize>>,
    pub slots: usize,
}

pub fn assign(words: &Words, count: usize) -> Assignment {
    let ends = words.all.iter().enumerate().filter_map(|(word, it)| Some((it.end?, word)));
    let ending = Edges::new(words.moments.len(), &Vec::from_iter(ends));
    let is_spilled = choose_spills(words, &ending, count);
    let peak = peak(words, &ending, &is_spilled);
    let most_copies = words.moments.iter().map(|moment| moment.copies.len()).max().unwrap_or(0);
    let mut scan = Scan {
        words,
        registers: Pool::new(count.min(peak + most_copies + 1), peak),
        slots: Pool::new(is_spilled.iter().filter(|&&it| it).count(), 0),
        is_spilled,
        wishes: vec![None; words.all.len()],
        result: Assignment {
            places: vec![None; words.all.len()],
            visits: Vec::new(),
            idle: Vec::new(),
            slots: 0,
        },
    };
    for position in 0..words.moments.len() {
        scan.pass(position, &ending[position]);
    }
    scan.result
}

/// The word that stays live longest is spilled, since that frees a register for the longest time. It is
/// spilled for all its life, which never makes an earlier moment need more.
fn choose_spills(words: &Words, ending: &Edges, count: usize) -> Vec<bool> {
    let is_spilled = vec![false; words.all.len()];
    let mut live = LiveWords { is_spilled, by_end: BinaryHeap::new(), in_registers: 0 };
    for (position, moment) in words.moments.iter().enumerate() {
        live.make_room(count, &moment.reads);
        live.in_registers -= ending[position].iter().filter(|&&it| !live.is_spilled[it]).count();
        let written: Vec<_> = words.live_among(moment.writes.clone()).collect();
        for &word in &written {
            live.by_end.push((words.all[word].end.unwrap_or(position), word));
        }
        live.in_registers += written.len();
        live.make_room(count, if moment.starts_block { &[] } else { &written });
    }
    live.is_spilled
}

struct LiveWords {
    is_spilled: Vec<bool>,
    /// Those that have ended sink to the bottom, where they do no harm.
    by_end: BinaryHeap<(usize, usize)>,
    in_registers: usize,
}

impl LiveWords {
    /// The `needed` words take a register now, even if they are spilled.
    fn make_room(&mut self, count: usize, needed: &[usize]) {
        let visitors = needed.iter().filter(|&&word| self.is_spilled[word]).count();
        let mut spared = Vec::new();
        while self.in_registers + visitors > count
            && let Some((end, word)) = self.by_end.pop()
        {
            if needed.contains(&word) {
                spared.push((end, word));
            } else {
                self.is_spilled[word] = true;
                self.in_registers -= 1;
            }
        }
        for entry in spared {
            self.by_end.push(entry);
        }
    }
}

/// The most registers that any moment needs.
fn peak(words: &Words, ending: &Edges, is_spilled: &[bool]) -> usize {
    let spilled = |among: &[usize]| among.iter().filter(|&&word| is_spilled[word]).count();
    let (mut live, mut most) = (0, 0);
    for (position, moment) in words.moments.iter().enumerate() {
        most = most.max(live + spilled(&moment.reads));
        live -= ending[position].len() - spilled(&ending[position]);
        let written: Vec<_> = words.live_among(moment.writes.clone()).collect();
        live += written.len() - spilled(&written);
        most = most.max(live + if moment.starts_block { 0 } else { spilled(&written) });
    }
    most
}

struct Scan<'a> {
    words: &'a Words,
    is_spilled: Vec<bool>,
    registers: Pool,
    slots: Pool,
    /// For each word, its place, or else the place of the first word that feeds it.
    wishes: Vec<Option<Place>>,
    result: Assignment,
}

impl Scan<'_> {
    fn pass(&mut self, position: usize, ending: &[usize]) {
        let moment = &self.words.moments[position];
        let mut visits = self.visit(&moment.reads);

        // One more than there are copies, so that one is no copy's target.
        let wanted = if moment.copies.is_empty() { 0 } else { moment.copies.len() + 1 };
        self.result.idle.push(self.registers.peek(wanted));
        for &word in ending {
            self.release(word);
        }

        // Those that can have the place they wish for choose first.
        let written: Vec<_> = self.words.live_among(moment.writes.clone()).collect();
        for only_as_wished in [true, false] {
            for &word in &written {
                self.place(word, only_as_wished);
            }
        }
        if !moment.starts_block {
            visits.extend(self.visit(&written));
        }
        self.result.visits.push(visits);
    }

    /// Lends a register to each of these words that is spilled.
    fn visit(&mut self, words: &[usize]) -> Vec<(usize, usize)> {
        let spilled = Vec::from_iter(words.iter().copied().filter(|&word| self.is_spilled[word]));
        let registers = self.registers.peek(spilled.len());
        debug_assert_eq!(registers.len(), spilled.len(), "too little was spilled");
        spilled.into_iter().zip(registers).collect()
    }

    fn place(&mut self, word: usize, only_as_wished: bool) {
        if self.result.places[word].is_some() {
            return;
        }
        let (all, is_spilled) = (&self.words.all, self.is_spilled[word]);
        let pool = if is_spilled { &mut self.slots } else { &mut self.registers };
        let relatives = std::iter::successors(Some(word), |&it| all[it].feeds).take(FOLLOWED_PHIS);
        let mut wishes = relatives.filter_map(|it| match self.wishes[it]? {
            Place::Register(number) if !is_spilled => Some(number),
            Place::Slot(number) if is_spilled => Some(number),
            _ => None,
        });
        let wished = wishes.find(|&number| pool.is_free(number));
        let Some(number) = wished.or_else(|| pool.peek(usize::from(!only_as_wished)).pop()) else {
            debug_assert!(only_as_wished, "too little was spilled");
            return;
        };
        pool.take(number);
        let place = if is_spilled { Place::Slot(number) } else { Place::Register(number) };
        (self.result.places[word], self.wishes[word]) = (Some(place), Some(place));
        if let Some(phi) = all[word].feeds {
            self.wishes[phi].get_or_insert(place);
        }
        if is_spilled {
            self.result.slots = self.result.slots.max(number + 1);
        }
    }

    fn release(&mut self, word: usize) {
        let it = &self.words.all[word];
        let is_phi = self.words.moments[it.start].starts_block;
        match self.result.places[word] {
            Some(Place::Register(number)) => {
                self.registers.release(number, is_phi || it.feeds.is_some());
            }
            Some(Place::Slot(number)) => self.slots.release(number, false),
            None => {}
        }
    }
}

/// The free places of one kind, in the order in which they are given out.
struct Pool {
    /// Ranks and numbers. An entry is out of date unless it has its number's rank.
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    /// `None` for one that is taken.
    ranks: Vec<Option<usize>>,
    enough: usize,
}

impl Pool {
    fn new(size: usize, enough: usize) -> Self {
        let mut pool = Self { queue: BinaryHeap::new(), ranks: vec![None; size], enough };
        for number in 0..size {
            pool.release(number, false);
        }
        pool
    }

    fn is_free(&self, number: usize) -> bool {
        self.ranks[number].is_some()
    }

    fn take(&mut self, number: usize) {
        self.ranks[number] = None;
    }

    /// One that a phi may wish for goes late, and those past `enough` go last.
    fn release(&mut self, number: usize, may_be_wished: bool) {
        let rank = if number >= self.enough { 2 } else { usize::from(may_be_wished) };
        self.ranks[number] = Some(rank);
        self.queue.push(Reverse((rank, number)));
    }

    /// The first free ones, which stay free.
    fn peek(&mut self, count: usize) -> Vec<usize> {
        let mut found = Vec::new();
        while found.len() < count
            && let Some(Reverse((rank, number))) = self.queue.pop()
        {
            if self.ranks[number] == Some(rank) && found.last() != Some(&(rank, number)) {
                found.push((rank, number));
            }
        }
        for &entry in &found {
            self.queue.push(Reverse(entry));
        }
        found.into_iter().map(|(_, number)| number).collect()
    }
}
