-- Format 2. Everything here must work in SQLite 3.40 with no extension.

-- At the end, so that the columns of format 1 keep their places.
ALTER TABLE catalogue ADD COLUMN with_moves TEXT;
ALTER TABLE catalogue ADD COLUMN without_moves TEXT;

-- With trusted_schema off, SQLite 3.40 bars json_extract from views, though not json_each. So the
-- next cell is found in the circuit's text, written out twice. No name has eight characters.
DROP VIEW IF EXISTS moves;
CREATE VIEW moves AS
SELECT number, circuit, step, from_cell, to_cell,
    min(from_cell, to_cell) || '-' || max(from_cell, to_cell) AS move
FROM (
    SELECT number, circuit, step, from_cell, substr(onward, 1, instr(onward, ' ') - 1) AS to_cell
    FROM (
        SELECT tours.number, circuit.key + 1 AS circuit, cell.key + 1 AS step, cell.value AS from_cell,
            substr(
                circuit.value || ' ' || circuit.value,
                instr(' ' || circuit.value || ' ', ' ' || cell.value || ' ') + length(cell.value) + 1,
                8
            ) AS onward
        FROM tours
        CROSS JOIN json_each('["' || replace(tours.cells, ' | ', '","') || '"]') AS circuit
        CROSS JOIN json_each('["' || replace(circuit.value, ' ', '","') || '"]') AS cell
        WHERE cell.value IS NOT tours.end_cell
    )
);
