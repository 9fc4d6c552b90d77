//! Standard output. A reader such as `head` may leave early, and that must not change the exit status.

use std::io::{self, BufWriter, Write};

/// Drops what is written once the reader has gone.
struct Tolerant<W>(W);

/// The caller must flush it.
pub fn buffered(stream: impl Write) -> impl Write {
    BufWriter::new(Tolerant(stream))
}

pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = Tolerant(io::stdout());
    out.write_all(text.as_ref())?;
    out.flush()
}

/// A JSON array with a line for each item.
pub fn write_list(
    out: &mut impl Write,
    items: impl Iterator<Item = serde_json::Value>,
) -> io::Result<()> {
    write!(out, "[")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}\n  {item}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]")
}

impl<W: Write> Write for Tolerant<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| unless_closed(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(unless_closed)
    }
}

fn unless_closed(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
}
