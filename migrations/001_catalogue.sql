-- Format 1. Everything here must work in SQLite 3.40 with no extension.
-- Each column is defined in the table column_definitions, and in docs/schema.md.

CREATE TABLE catalogue (
    family TEXT NOT NULL,
    board TEXT NOT NULL,
    holes TEXT,
    wrap TEXT NOT NULL,
    piece TEXT NOT NULL,
    kind TEXT NOT NULL,
    from_cell TEXT,
    to_cell TEXT,
    symmetric TEXT,
    pattern TEXT,
    shard TEXT NOT NULL,
    complete INTEGER NOT NULL,
    methods TEXT NOT NULL,
    program_version TEXT NOT NULL,
    distinct_tours INTEGER NOT NULL,
    diagrams INTEGER NOT NULL,
    digest TEXT NOT NULL
);

CREATE TABLE tours (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    symmetry TEXT NOT NULL,
    symmetry_order INTEGER NOT NULL,
    symmetry_type TEXT,
    fixed_by TEXT NOT NULL,
    diagrams INTEGER NOT NULL,
    slants INTEGER,
    odd_slants INTEGER,
    even_slants INTEGER,
    segments_l INTEGER,
    segments_e INTEGER,
    segments_a INTEGER,
    segments_p INTEGER,
    angles TEXT,
    turns_37 INTEGER,
    turns_53 INTEGER,
    turns_90 INTEGER,
    turns_127 INTEGER,
    turns_143 INTEGER,
    turns_180 INTEGER,
    crossings INTEGER,
    circuits INTEGER,
    circuit_lengths TEXT,
    start_cell TEXT,
    end_cell TEXT,
    reentrant INTEGER,
    magic TEXT,
    rank_sum INTEGER,
    file_sum INTEGER,
    cells TEXT NOT NULL
);

CREATE INDEX tours_by_id ON tours (id);

CREATE TABLE angle_cases (
    number INTEGER PRIMARY KEY,
    pair TEXT NOT NULL,
    at_c4 TEXT NOT NULL,
    at_d3 TEXT NOT NULL,
    eliminated TEXT,
    tours INTEGER
);

CREATE TABLE orientations (
    fixed_by TEXT NOT NULL,
    transform TEXT NOT NULL,
    PRIMARY KEY (fixed_by, transform)
);

CREATE TABLE cell_images (
    transform TEXT NOT NULL,
    cell TEXT NOT NULL,
    image TEXT NOT NULL,
    PRIMARY KEY (transform, cell)
);

CREATE TABLE column_definitions (
    table_name TEXT NOT NULL,
    column_name TEXT NOT NULL,
    definition TEXT NOT NULL
);

-- CROSS JOIN fixes the order of the loops, so that rows stream out in the order of the tours.
CREATE VIEW diagrams AS
SELECT tours.number, orientations.transform
FROM tours CROSS JOIN orientations ON orientations.fixed_by = tours.fixed_by;

-- The cells are rewritten as a JSON array of circuits, each an array of cells.
CREATE VIEW moves AS
SELECT number, circuit, step, from_cell, to_cell,
    min(from_cell, to_cell) || '-' || max(from_cell, to_cell) AS move
FROM (
    SELECT tours.number, circuit.key + 1 AS circuit, cell.key + 1 AS step, cell.value AS from_cell,
        coalesce(
            json_extract(circuit.value, '$[' || (cell.key + 1) || ']'),
            json_extract(circuit.value, '$[0]')
        ) AS to_cell
    FROM tours
    CROSS JOIN json_each('[["' || replace(replace(tours.cells, ' | ', '"],["'), ' ', '","') || '"]]') AS circuit
    CROSS JOIN json_each(circuit.value) AS cell
    WHERE cell.value IS NOT tours.end_cell
);

CREATE VIEW diagram_moves AS
SELECT moves.number, orientations.transform, moves.circuit, moves.step,
    one.image AS from_cell, other.image AS to_cell,
    min(one.image, other.image) || '-' || max(one.image, other.image) AS move
FROM moves
CROSS JOIN tours ON tours.number = moves.number
CROSS JOIN orientations ON orientations.fixed_by = tours.fixed_by
CROSS JOIN cell_images AS one ON one.transform = orientations.transform AND one.cell = moves.from_cell
CROSS JOIN cell_images AS other ON other.transform = orientations.transform AND other.cell = moves.to_cell;
