//! Weft's side of the socket to the host program. `runtime.c` is the other side.
//!
//! A launch opens with the kernel's index and its frame. The host then serves requests, each a
//! kind and an address, until one returns the frame:
//!
//! | Request | Weft adds | The host answers |
//! |---|---|---|
//! | `Fetch` | | the page, and whether it could be read |
//! | `Probe` | the byte that is at the address now | whether it could be written there |
//! | `WriteBack` | the page, and a flag for each byte that was written | |
//! | `Return` | the frame | |
//!
//! The host lets the system move those bytes, so a bad address is an answer and not a crash.

use std::{
    io::{self, ErrorKind, Read, Write},
    os::unix::net::UnixStream,
};

use weftc_core::{
    Map,
    eval::{Memory, Trap},
};

/// No system has smaller pages, so each of these has one protection throughout.
pub(super) const PAGE: usize = 4096;

#[derive(Clone, Copy)]
enum Request {
    Fetch,
    Probe,
    WriteBack,
    Return,
}

pub(super) struct Link(pub UnixStream);

impl Link {
    /// Waits for a launch, and gives its kernel's index.
    pub(super) fn next_kernel(&mut self) -> io::Result<usize> {
        let mut index = [0; 8];
        self.receive(&mut index).map(|()| u64::from_le_bytes(index) as usize)
    }

    pub(super) fn receive(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.0.read_exact(bytes)
    }

    fn request(&mut self, request: Request, address: u64, payload: &[&[u8]]) -> io::Result<()> {
        let mut message = [request as u64, address].map(u64::to_le_bytes).concat();
        payload.iter().for_each(|part| message.extend_from_slice(part));
        self.0.write_all(&message)
    }

    /// Fails if the program has ended. During a launch, it sends nothing unasked.
    fn check_open(&mut self) -> io::Result<()> {
        self.0.set_nonblocking(true)?;
        match self.receive(&mut [0]) {
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
            _ => self.0.set_nonblocking(false),
        }
    }

    fn answer(&mut self) -> io::Result<bool> {
        let mut flag = [0];
        self.receive(&mut flag).map(|()| flag[0] != 0)
    }
}

/// Whether an error means that the program has gone.
pub(super) fn is_hang_up(error: &io::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), UnexpectedEof | BrokenPipe | ConnectionReset)
}

/// The program's memory during one launch: a cache of its pages, written back at the end.
pub(super) struct HostMemory<'link> {
    link: &'link mut Link,
    pages: Map<u64, Box<Page>>,
    /// Why the link broke, which the kernel could only be told as a trap.
    broken: Option<io::Error>,
    /// Each time that this wraps, the program is looked for: another of its threads may end it.
    accesses: u16,
}

struct Page {
    bytes: [u8; PAGE],
    /// A flag for each byte. There are none until the page is known to be writable.
    written: Vec<u8>,
}

impl<'link> HostMemory<'link> {
    pub(super) fn new(link: &'link mut Link) -> Self {
        Self { link, pages: Map::default(), broken: None, accesses: 0 }
    }

    pub(super) fn check_link(&mut self) -> io::Result<()> {
        self.broken.take().map_or(Ok(()), Err)
    }

    pub(super) fn check_program(&mut self) -> io::Result<()> {
        self.link.check_open()
    }

    /// Ends the launch.
    pub(super) fn finish(self, frame: &[u8]) -> io::Result<()> {
        for (&address, page) in self.pages.iter().filter(|(_, page)| !page.written.is_empty()) {
            self.link.request(Request::WriteBack, address, &[&page.bytes, &page.written])?;
        }
        self.link.request(Request::Return, 0, &[frame])
    }

    /// The page that holds `address`, if the program may access it in this way.
    fn page(&mut self, address: u64, is_store: bool) -> Option<&mut Page> {
        let index = self.index(address, is_store).unwrap_or_else(|error| {
            self.broken = Some(error);
            None
        });
        Some(&mut self.pages[index?])
    }

    fn index(&mut self, address: u64, is_store: bool) -> io::Result<Option<usize>> {
        self.accesses = self.accesses.wrapping_add(1);
        if self.accesses == 0 {
            self.check_program()?;
        }
        let start = address - offset(address) as u64;
        let index = match self.pages.get_index_of(&start) {
            Some(index) => index,
            None => {
                let mut page = Box::new(Page { bytes: [0; PAGE], written: Vec::new() });
                self.link.request(Request::Fetch, start, &[])?;
                self.link.receive(&mut page.bytes)?;
                if !self.link.answer()? {
                    return Ok(None);
                }
                self.pages.insert_full(start, page).0
            }
        };
        let page = &mut self.pages[index];
        if is_store && page.written.is_empty() {
            self.link.request(Request::Probe, address, &[&[page.bytes[offset(address)]]])?;
            if !self.link.answer()? {
                return Ok(None);
            }
            page.written = vec![0; PAGE];
        }
        Ok(Some(index))
    }
}

fn offset(address: u64) -> usize {
    address as usize % PAGE
}

/// Splits an access at the end of its page: each part's address, and its bytes within the value.
fn parts(address: u64, bytes: u8) -> impl Iterator<Item = (u64, std::ops::Range<usize>)> {
    let bytes = usize::from(bytes);
    let first = bytes.min(PAGE - offset(address));
    let parts = [(address, 0..first), (address.wrapping_add(first as u64), first..bytes)];
    parts.into_iter().filter(|(_, range)| !range.is_empty())
}

impl Memory for HostMemory<'_> {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        let mut value = [0; 8];
        for (part, range) in parts(address, bytes) {
            let page = self.page(part, false).ok_or(Trap::WildLoad(address))?;
            value[range.clone()].copy_from_slice(&page.bytes[offset(part)..][..range.len()]);
        }
        Ok(u64::from_le_bytes(value))
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        for (part, range) in parts(address, bytes) {
            let page = self.page(part, true).ok_or(Trap::WildStore(address))?;
            let place = offset(part)..offset(part) + range.len();
            page.bytes[place.clone()].copy_from_slice(&bits.to_le_bytes()[range]);
            page.written[place].fill(1);
        }
        Ok(())
    }
}
