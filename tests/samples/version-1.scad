include <puzzlecad.scad>

$burr_scale = 10.0;
$burr_inset = 0.1;
$burr_bevel = 0.707;
$plate_width = 180.0;
$auto_layout = true;

burr_plate([
    ["x.|xx"],  // "V"
    ["x..|xxx"],  // "L"
    [".x.|xxx"],  // "T"
    [".xx|xx."],  // "Z"
    ["xx|x.", "..|x."],  // "A"
    ["xx|x.", ".x|.."],  // "B"
    ["xx|x.", "x.|.."],  // "P"
]);

// for polysolve: {"version": 1, "parts": "be795d97753c39d9", "puzzle": {"version": 2, "name": "soma", "moves": "rotate", "target": "3x3x3", "pieces": {"V": "##/#.", "L": "###/#..", "T": "###/.#.", "Z": "##./.##", "A": "#./##//#./..", "B": "#./##//../.#", "P": "#./##//../#."}}}
