//! Guide files, sound and damaged.

use std::collections::HashMap;

use annai_guide::{FileError, GuideFile, Head, Kind, NetworkError, Part, Token, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use safetensors::SafeTensors;

use crate::toys::{CLAUSES, FEATURES, guide_file, network};

fn guide() -> GuideFile {
    guide_file(network(Kind::Lstm, Head::Clauses))
}

/// The file in format 1, where no checksum stands before the other checks.
fn unchecked_bytes() -> Vec<u8> {
    let bytes = guide().to_bytes().unwrap();
    let (_, header) = SafeTensors::read_metadata(&bytes).unwrap();
    let metadata = header.metadata().as_ref().unwrap()["annai"].replace("format\":2", "format\":1");
    let mut tensors = SafeTensors::deserialize(&bytes).unwrap().tensors();
    tensors.retain(|(name, _)| name != "checksum");
    safetensors::serialize(tensors, Some(HashMap::from([("annai".into(), metadata)]))).unwrap()
}

fn header_end(bytes: &[u8]) -> usize {
    8 + u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize
}

fn framed(header: &str, data: &[u8]) -> Vec<u8> {
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), data].concat()
}

/// The error for a file with `old` replaced by `new` in its header.
fn error_after_edit(old: &str, new: &str) -> FileError {
    let bytes = unchecked_bytes();
    let (header, data) = bytes.split_at(header_end(&bytes));
    let header = str::from_utf8(&header[8..]).unwrap();
    assert!(header.contains(old), "{header}");
    GuideFile::from_bytes(&framed(&header.replacen(old, new, 1), data)).unwrap_err()
}

#[test]
fn a_file_reads_back_unchanged() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("toy.safetensors");
    std::fs::write(&path, "to be replaced").unwrap();
    guide().write(&path).unwrap();
    let read = GuideFile::read(&path).unwrap();
    assert_eq!(read.origin, guide().origin);
    assert!(read.checkpoint.is_none());
    assert!(read.to_bytes().unwrap() == guide().to_bytes().unwrap());
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 1);
    assert!(matches!(GuideFile::read(&directory), Err(FileError::NotAGuide)));
    assert!(matches!(GuideFile::read(path.with_extension("absent")), Err(FileError::Io(_))));
}

#[test]
fn bytes_need_no_alignment() {
    let bytes = guide().to_bytes().unwrap();
    let shifted = [&[0], &bytes[..]].concat();
    assert!(GuideFile::from_bytes(&shifted[1..]).unwrap().to_bytes().unwrap() == bytes);
}

#[test]
fn weights_follow_their_names_when_the_language_changes() {
    let vocabulary = Vocabulary::new(["new", "blue", "red"], ["is-blue", "is-new", "is-red"]);
    let (old, new) = (guide().network, guide().network_for("toy", vocabulary.unwrap()).unwrap());
    let part = |features: &[u16]| Part::Sequence(vec![features.iter().copied().collect::<Token>()]);
    let rows = old.embed([&part(&[0])]).unwrap();
    assert_eq!(new.embed([&part(&[0, 2])]).unwrap(), rows);
    let expected = old.log_probabilities(&rows, &[0, 2]).unwrap();
    assert_eq!(new.log_probabilities(&rows, &[2, 0]).unwrap(), expected);
    assert!(new.log_probabilities(&rows, &[0, 1, 2]).unwrap()[1].is_finite());
}

#[test]
fn another_language_is_named() {
    let error = guide().network_for("logo", Vocabulary::new(FEATURES, CLAUSES).unwrap());
    let message = error.unwrap_err().to_string();
    assert_eq!(message, "the guide was trained for another language: `toy`, not `logo`");
}

#[test]
fn other_files_are_not_guides() {
    let foreign = framed(r#"{"x":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}"#, &[0]);
    for bytes in [&b""[..], b"(define (f x) x)", &[0; 64], &[0xff; 64], &foreign, &foreign[..20]] {
        assert!(matches!(GuideFile::from_bytes(bytes), Err(FileError::NotAGuide)));
    }
}

#[test]
fn a_file_of_the_wrong_length_says_so() {
    let mut bytes = guide().to_bytes().unwrap();
    for length in (8..header_end(&bytes) + 8).chain([bytes.len() / 2, bytes.len() - 1]) {
        let error = GuideFile::from_bytes(&bytes[..length]).unwrap_err();
        assert!(matches!(error, FileError::Truncated { .. }), "{length}: {error}");
    }
    bytes.push(0);
    assert!(matches!(GuideFile::from_bytes(&bytes), Err(FileError::TrailingBytes(1))));
}

#[test]
fn a_newer_format_is_reported_before_its_contents_are_read() {
    let error = error_after_edit(r#"format\":1,\"config"#, r#"format\":3,\"renamed"#);
    assert!(matches!(error, FileError::NewerFormat { found: 3, supported: 2 }), "{error}");
}

#[test]
fn metadata_must_agree_with_the_weights() {
    for (old, new, expected) in [
        (r#"width\":16"#, r#"width\":17"#, "has shape [33, 64], but the network's sizes need [35"),
        (r#"width\":16"#, r#"width\":99999999999"#, "width must be from 1 to 512, not 99999999999"),
        (r#"width\":16"#, r#"width\":-1"#, "metadata is invalid"),
        (r#"layers\":1"#, r#"layers\":0"#, "number of layers must be from 1 to 16, not 0"),
        (r#"layers\":1"#, r#"layers\":2"#, "`lstm.1.forward` is missing"),
        ("green", "red", "the vocabulary has `red` twice"),
        ("F32", "U32", "`features` holds something other than finite 32-bit floats"),
        ("F32", "I32", "`features` has a type or shape that a guide file cannot hold"),
    ] {
        let message = error_after_edit(old, new).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_empty_tensor_cannot_claim_a_huge_shape() {
    let huge =
        r#""x":{"dtype":"F32","shape":[0,9999999999999,9999999999999],"data_offsets":[0,0]}"#;
    let error = error_after_edit(r#""features":"#, &format!(r#"{huge},"features":"#));
    assert!(matches!(error, FileError::UnsupportedTensor(_)), "{error}");
}

#[test]
fn weights_must_be_finite() {
    for value in [f32::NAN, f32::INFINITY] {
        let mut bytes = unchecked_bytes();
        *bytes.last_chunk_mut().unwrap() = value.to_le_bytes();
        let error = GuideFile::from_bytes(&bytes).unwrap_err();
        assert!(matches!(error, FileError::Network(NetworkError::NotFinite(_))), "{error}");
    }
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    let sound = guide().to_bytes().unwrap();
    let in_header = 0..8 * header_end(&sound);
    for bit in in_header.clone().chain((in_header.end..8 * sound.len()).step_by(101)) {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(GuideFile::from_bytes(&bytes).is_err(), "{bit}");
    }
}

#[test]
fn a_checksum_cannot_be_left_out() {
    assert!(matches!(error_after_edit(r#"format\":1"#, r#"format\":2"#), FileError::Damaged));
}

#[test]
fn a_damaged_header_gives_an_error_or_a_working_network() {
    let (sound, mut generator) = (unchecked_bytes(), ChaCha8Rng::seed_from_u64(0));
    for place in 0..header_end(&sound) {
        for byte in [b'0', b'9', generator.random()] {
            let mut bytes = sound.clone();
            bytes[place] = byte;
            if let Ok(guide) = GuideFile::from_bytes(&bytes) {
                let rows = guide.network.embed([&Part::Sequence(vec![Token::default()])]).unwrap();
                assert_eq!(guide.network.log_probabilities(rows, &[0]).unwrap(), [0.0]);
            }
        }
    }
}
