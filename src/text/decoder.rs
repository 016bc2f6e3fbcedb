//! From bytes to text. A source has one encoding, which `chardetng` guesses unless the user names it.

use super::quote;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::{fmt, str::FromStr};

/// The guess rests on this many bytes.
const EVIDENCE_BYTES: u64 = 1 << 20;

/// An encoding of text. It parses from a label of the WHATWG, such as `utf-8`, `latin2` or `windows-1250`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The likeliest encoding of some bytes, which may end in the middle of a character unless they are `whole`.
    pub fn guess(bytes: &[u8], whole: bool) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, whole);
        Self(detector.guess(None, Utf8Detection::Allow))
    }

    /// The text of some bytes. What the encoding cannot hold becomes U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.0.decode_without_bom_handling(bytes).0.into()
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or_else(|| format!("{} is not an encoding, such as utf-8 or windows-1250", quote(label)))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, BufReader<R>>, Vec<u8>>;

/// A stream of any size as UTF-8. ASCII reads the same in every encoding, so a guess waits for the first other byte.
pub(crate) struct Decoder<R> {
    undecided: Option<BufReader<R>>,
    decoded: Option<Decoded<R>>,
    named: Option<Encoding>,
    /// The guess, if it was not Unicode.
    pub(crate) legacy: Option<Encoding>,
}

impl<R: Read> Decoder<R> {
    pub(crate) fn new(source: R, named: Option<Encoding>) -> Self {
        Self { undecided: Some(BufReader::new(source)), decoded: None, named, legacy: None }
    }

    fn decide(&mut self, mut source: BufReader<R>) -> io::Result<Decoded<R>> {
        let mut evidence = Vec::new();
        let length = (&mut source).take(EVIDENCE_BYTES).read_to_end(&mut evidence)?;
        let encoding = self.named.unwrap_or_else(|| Encoding::guess(&evidence, (length as u64) < EVIDENCE_BYTES));
        let is_unicode = encoding.0 == encoding_rs::UTF_8 || encoding_rs::Encoding::for_bom(&evidence).is_some();
        self.legacy = (self.named.is_none() && !is_unicode).then_some(encoding);
        let whole = Cursor::new(evidence).chain(source);
        Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding.0)).bom_override(true).build(whole))
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(source) = &mut self.undecided
            && self.named.is_none()
            && source.fill_buf()?.is_ascii()
        {
            return source.read(buffer);
        }
        if let Some(source) = self.undecided.take() {
            let mut decoded = self.decide(source)?;
            // Its first read ends after the place of a byte order mark, which is too little to tell text by.
            let length = decoded.read(buffer)?;
            return Ok(length + self.decoded.insert(decoded).read(&mut buffer[length..])?);
        }
        self.decoded.as_mut().map_or(Ok(0), |decoded| decoded.read(buffer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8], named: Option<&str>) -> (String, Option<String>) {
        let mut decoder = Decoder::new(bytes, named.map(|label| label.parse().unwrap()));
        (io::read_to_string(&mut decoder).unwrap(), decoder.legacy.map(|encoding| encoding.to_string()))
    }

    #[test]
    fn every_unicode_encoding_reads_alike_and_in_silence() {
        let utf16: Vec<u8> = "\u{FEFF}René\nx".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["René\nx".as_bytes(), b"\xEF\xBB\xBFRen\xC3\xA9\nx", &utf16] {
            assert_eq!(decode(bytes, None), ("René\nx".into(), None));
        }
    }

    #[test]
    fn a_legacy_encoding_is_named_however_late_it_shows() {
        for (names, encoding) in [
            ("Hübner, Peña, Ólafsson, Lékó, Ståhlberg, Sætre, João, Weiß", encoding_rs::WINDOWS_1252),
            ("Dvořák, Černý, Růžička, Kučera, Šťastný, Beneš", encoding_rs::WINDOWS_1250),
        ] {
            let text = "1. e4 e5\n".repeat(300_000) + names;
            assert!(decode(&encoding.encode(&text).0, None) == (text, Some(encoding.name().into())), "{names}");
        }
    }

    #[test]
    fn a_named_encoding_overrules_a_bad_byte() {
        let bytes = ["Карпов".as_bytes(), b"\xD1 ", "Таль".as_bytes()].concat();
        assert_eq!(decode(&bytes, Some("utf-8")), ("Карпов\u{FFFD} Таль".into(), None));
        assert!(decode(&bytes, None).1.is_some());
    }
}
