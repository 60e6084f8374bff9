//! eXtreme Gammon's files, assembled from the published record layout.

use backgammon_core::*;
use miniz_oxide::deflate::compress_to_vec_zlib;

use crate::common::*;

struct RecordBuilder(Vec<u8>);

impl RecordBuilder {
    fn new(record_type: u8) -> Self {
        Self(vec![0; 2560]).with_bytes(8, &[record_type])
    }

    fn with_bytes(mut self, offset: usize, bytes: &[u8]) -> Self {
        self.0[offset..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    fn with_integers(self, offset: usize, values: &[i32]) -> Self {
        self.with_bytes(
            offset,
            &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
        )
    }

    fn with_board(self, offset: usize, position: Position) -> Self {
        let get_count = |point| position.mover().count_on(point) * u8::from(point != OFF);
        let get_opposing_count =
            |point| position.opponent().count_on(BAR - point) * u8::from(point != BAR);
        let counts: Vec<_> = (0..=BAR)
            .map(|point| get_count(point).wrapping_sub(get_opposing_count(point)))
            .collect();
        self.with_bytes(offset, &counts)
    }
}

/// A money session with beavers between Zoë and Bo on 8 November 2025.
fn create_file(game_records: Vec<RecordBuilder>) -> Vec<u8> {
    let match_header = RecordBuilder::new(0)
        .with_bytes(9, b"\x03Zo\xeb")
        .with_bytes(50, b"\x02Bo")
        .with_integers(92, &[99_999])
        .with_bytes(100, &[0, 1, 1])
        .with_bytes(128, &45_969.5_f64.to_le_bytes());
    let records = [match_header, RecordBuilder::new(1)].into_iter().chain(game_records);
    let member = compress_to_vec_zlib(&records.flat_map(|record| record.0).collect::<Vec<_>>(), 1);
    let index_entry = RecordBuilder(vec![0; 532])
        .with_bytes(0, b"\x07temp.xg")
        .with_integers(516, &[member.len() as i32]);
    let index = compress_to_vec_zlib(&index_entry.0, 1);
    let trailer = RecordBuilder(vec![0; 36])
        .with_integers(4, &[1, 1, index.len() as i32, member.len() as i32, 1]);
    [b"RGMH".to_vec(), member, index, trailer.0].concat()
}

fn play_31() -> Position {
    Position::START.parse_play(dice("31"), "8/5 6/5").unwrap().after()
}

#[test]
fn a_match_is_replayed_with_its_cube_actions() {
    let bytes = create_file(vec![
        RecordBuilder::new(2).with_integers(12, &[-1, -2]).with_board(36, Position::START),
        RecordBuilder::new(3)
            .with_board(35, play_31().swapped())
            .with_integers(64, &[-1])
            .with_integers(100, &[3, 1]),
        // Player 1 doubles, is beavered, and drops.
        RecordBuilder::new(2).with_integers(12, &[1, 1, 2, 0]).with_board(36, play_31()),
        RecordBuilder::new(4).with_integers(24, &[-1, 2]),
    ]);
    let Import { file, warnings, format } = Import::from_bytes(&bytes).unwrap();
    assert_eq!((format, &warnings[..]), (FileFormat::Xg, &[][..]));
    assert_eq!(file.names, BySeat::new("Zoë".into(), "Bo".into()));
    assert_eq!(file.date.unwrap().to_string(), "2025-11-08");
    assert_eq!(file.events()[2..], [Event::Doubled, Event::Beavered, Event::Dropped]);
    assert_eq!(file.final_state().now().score, BySeat::new(0, 2));

    for length in 4..bytes.len() {
        assert!(Import::from_bytes(&bytes[..length]).is_err(), "length {length}");
    }
}

#[test]
fn a_position_file_has_no_events() {
    let bytes = create_file(vec![
        RecordBuilder::new(2).with_integers(12, &[1, 0, -1, -1, -1, -1]).with_board(36, play_31()),
        RecordBuilder::new(3)
            .with_board(9, play_31())
            .with_integers(64, &[1])
            .with_integers(100, &[4, 3, -1]),
    ]);
    let file = Import::from_bytes(&bytes).unwrap().file;
    assert_eq!((file.events(), file.final_state().position(Seat::First)), (&[][..], play_31()));
    assert_eq!(file.setup().phase, Phase::Move(Seat::First, dice("43")));
    assert_eq!(file.setup().cube, Cube { value: 2, owner: Some(Seat::Second) });
}
