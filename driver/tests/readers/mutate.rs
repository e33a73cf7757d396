//! The mutations. They know no grammar, only what words, numbers and lines look like.

use std::ops::Range;

use fastrand::Rng;

/// Numbers at the edges of machine types and of Weft's limits.
const NUMBERS: &str = "0 0 1 1 2 3 7 8 16 31 32 33 63 64 65 127 128 129 255 256 257 1024 1025 65535 \
    65536 65537 2147483647 2147483648 4294967295 4294967296 1099511627776 4611686018427387904 \
    9223372036854775807 9223372036854775808 18446744073709551615 18446744073709551616 \
    170141183460469231731687303715884105727 170141183460469231731687303715884105728 \
    340282366920938463463374607431768211456 -0 -1 -1 -2 -128 -2147483648 -9223372036854775808 \
    -170141183460469231731687303715884105728 0.0 1.0e400 1.0e-400 1e99999999999999999999 0x \
    0x1p-99999999999 0xFFFFFFFFFFFFFFFF 0x7FF0000000000001";
const FRAGMENTS: &str =
    "( ) [ ] { } < > \" \\ , : = - ? * # ! % @ ^ . x \n \r \0 \u{e9} \u{feff} \u{1f9f5}";

/// Makes one change, or now and then a few. `donor` is another input of the same kind.
pub(crate) fn mutant(seed: &[u8], donor: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..[1, 1, 1, 2, 2, 4][random.usize(..6)] {
        let donor = if random.bool() { donor } else { seed };
        let is_text = !seed.contains(&0) || random.u8(..4) == 0;
        let edit = is_text.then(|| text_edit(&bytes, donor, random)).flatten();
        let (place, new) = edit.unwrap_or_else(|| byte_edit(&bytes, donor, random));
        bytes.splice(place, new);
    }
    bytes
}

/// A place, and what to put there.
type Edit = (Range<usize>, Vec<u8>);

fn byte_edit(bytes: &[u8], donor: &[u8], random: &mut Rng) -> Edit {
    let at = random.usize(..=bytes.len());
    let stretch = |length: usize| at..bytes.len().min(at + length);
    let from = random.usize(..=donor.len());
    match random.u8(..10) {
        0..=3 => {
            (stretch(1), bytes[stretch(1)].iter().map(|it| it ^ 1 << random.u8(..8)).collect())
        }
        4 => (stretch(1), vec![random.u8(..)]),
        5 => {
            let length = 1 << random.u8(..4);
            (stretch(length), vec![[0, 0x7f, 0x80, 0xff][random.usize(..4)]; length])
        }
        6 => (stretch(random.usize(..=24)), Vec::new()),
        7 => (stretch(0), donor[from..].iter().copied().take(random.usize(..=24)).collect()),
        8 => (at..bytes.len(), Vec::new()),
        _ => (at..bytes.len(), donor[from..].to_vec()),
    }
}

fn text_edit(text: &[u8], donor: &[u8], random: &mut Rng) -> Option<Edit> {
    let word = |list: &str, random: &mut Rng| {
        random.choice(list.split(' ').collect::<Vec<_>>()).map(|it| it.as_bytes().to_vec())
    };
    Some(match random.u8(..20) {
        0..=3 => (run(text, random, u8::is_ascii_digit)?, word(NUMBERS, random)?),
        4..=7 => {
            let place = run(text, random, is_word)?;
            let new = peer(&text[place.clone()], donor, random)?.to_vec();
            (place, new)
        }
        // Where every use changes alike, types and names still agree.
        8..=11 => {
            let old = &text[run(text, random, is_word)?];
            let new = match old.iter().position(u8::is_ascii_digit).filter(|_| random.bool()) {
                Some(digit) => {
                    let tail = old[digit..].iter().skip_while(|it| it.is_ascii_digit()).copied();
                    [old[..digit].to_vec(), word(NUMBERS, random)?, tail.collect()].concat()
                }
                None => peer(old, donor, random)?.to_vec(),
            };
            let tokens = text.chunk_by(|a, b| is_word(a) && is_word(b));
            (
                0..text.len(),
                tokens.flat_map(|it| if it == old { &new } else { it }).copied().collect(),
            )
        }
        12 => (phrase(text, random)?, Vec::new()),
        13 | 14 => (phrase(text, random)?, donor[phrase(donor, random)?].to_vec()),
        15 => {
            let place = phrase(text, random)?;
            (place.clone(), text[place].repeat([2, 2, 3, 300][random.usize(..4)]))
        }
        16 => {
            let place = phrase(text, random)?;
            (place.end..place.end, word(FRAGMENTS, random)?)
        }
        17 | 18 => {
            let is_in_line = |byte: &u8| *byte != b'\n';
            let (place, line) =
                (run(text, random, is_in_line)?, &donor[run(donor, random, is_in_line)?]);
            match random.u8(..3) {
                0 => (place, Vec::new()),
                1 => (place, line.to_vec()),
                _ => (place.start..place.start, [line, b"\n"].concat()),
            }
        }
        _ => return None,
    })
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.%@^!#".contains(byte)
}

/// A random, whole run of the bytes that `belongs` accepts.
fn run(text: &[u8], random: &mut Rng, belongs: impl Fn(&u8) -> bool) -> Option<Range<usize>> {
    let from = random.choice(0..text.len())?;
    let at = (from..text.len()).chain(0..from).find(|&at| belongs(&text[at]))?;
    let start = text[..at].iter().rposition(|it| !belongs(it)).map_or(0, |before| before + 1);
    Some(start..at + text[at..].iter().take_while(|it| belongs(it)).count())
}

/// A word of `donor`, and if one turns up, one that is of the same sort as `word`.
fn peer<'a>(word: &[u8], donor: &'a [u8], random: &mut Rng) -> Option<&'a [u8]> {
    let sort = |word: &[u8]| {
        let sigil = if word[0].is_ascii_alphabetic() {
            b'a'
        } else if word[0].is_ascii_digit() {
            b'0'
        } else {
            word[0]
        };
        (sigil, word.contains(&b'.'), sigil == b'a' && word.iter().any(u8::is_ascii_digit))
    };
    let mut other = || run(donor, random, is_word).map(|place| &donor[place]);
    (0..20).filter_map(|_| other()).find(|&it| it != word && sort(it) == sort(word)).or_else(other)
}

/// A few tokens in a row, or a whole bracket.
fn phrase(text: &[u8], random: &mut Rng) -> Option<Range<usize>> {
    let start = if random.bool() {
        run(text, random, is_word)
    } else {
        run(text, random, |it| !is_word(it))
    }?
    .start;
    let tokens = text[start..].chunk_by(|a, b| is_word(a) && is_word(b));
    let (mut left, is_balanced, mut depth, mut end) =
        (random.usize(1..=4), random.bool(), 0, start);
    for token in tokens {
        depth += i32::from(b"([{<".contains(&token[0])) - i32::from(b")]}>".contains(&token[0]));
        (end, left) = (end + token.len(), left.saturating_sub(1));
        if left == 0 && (depth <= 0 || !is_balanced) {
            break;
        }
    }
    Some(start..end)
}
