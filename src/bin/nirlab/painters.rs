//! Draws a picture on all cores. Each thread takes the next strip, until there are none.

use crate::runnable::Runnable;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use nirlab::check::{Drawing, Pair};
use nirlab::interp::Area;
use nirlab::playground::running::Painted;
use nirlab::run::Inputs;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// A picture that is done sooner gets no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

struct Canvas<'a> {
    size: u32,
    strip_height: u32,
    inputs: &'a Inputs,
    next_row: AtomicU32,
    progress: ProgressBar,
}

pub fn paint_on_all_cores(runnable: &Runnable, size: u32) -> Painted {
    let Runnable { pair, given, sides: [before, after], terms, .. } = runnable;
    let strip_height = if pair.pixels_interact(true) { size } else { Area::TILE };
    let progress = progress_bar(size);
    let canvas = Canvas { size, strip_height, inputs: given, next_row: 0.into(), progress };
    let threads = rayon::current_num_threads().min(size.div_ceil(strip_height) as usize);

    // A pair belongs to one thread, so each of the others makes its own.
    let (before, after, is_alone) = (&**before, &**after, Rc::ptr_eq(before, after));
    let mut strips: Vec<Vec<(u32, Painted)>> = (1..threads).map(|_| Vec::new()).collect();
    let own = rayon::in_place_scope(|scope| {
        for strips in &mut strips {
            scope.spawn(|_| {
                let before = Rc::new(before.clone());
                let after = if is_alone { before.clone() } else { Rc::new(after.clone()) };
                *strips = canvas.paint_strips(&Pair::under(&before, &after, terms.clone()));
            });
        }
        canvas.paint_strips(pair)
    });
    canvas.progress.finish_and_clear();

    let mut strips: Vec<_> = strips.into_iter().flatten().chain(own).collect();
    strips.sort_by_key(|&(first_row, _)| first_row);
    let mut whole = Painted::default();
    strips.into_iter().for_each(|(_, strip)| whole.append(strip));
    whole
}

impl Canvas<'_> {
    /// Each strip comes with its first row.
    fn paint_strips(&self, pair: &Pair) -> Vec<(u32, Painted)> {
        let (size, mut strips) = (self.size, Vec::new());
        loop {
            let first = self.next_row.fetch_add(self.strip_height, Relaxed);
            let rows = first..size.min(first + self.strip_height);
            if rows.is_empty() {
                return strips;
            }
            let (height, area) = (rows.len() as u64, Area { rows, ..Area::whole(size) });
            let strip =
                pair.paint(&Drawing { is_after: true, area, probed: None }, self.inputs.clone());
            if strip.failure().is_some() {
                self.next_row.store(size, Relaxed);
            }
            strips.push((first, strip));
            if self.progress.is_hidden() && self.progress.elapsed() > PATIENCE {
                // This stays hidden unless it is a terminal.
                self.progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.progress.inc(height);
        }
    }
}

fn progress_bar(rows: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("Drawing {bar:32.cyan/dim} {percent:>3}%, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸─");
    ProgressBar::with_draw_target(Some(rows.into()), ProgressDrawTarget::hidden()).with_style(style)
}
