/* Three pieces, two of them in parts. */
include <puzzlecad.scad>

$burr_scale = 16;   // a comment with "quotes and a ) bracket
tip = "x{connect=fz-y+,clabel=T}";

*large();
*small();
*box();

module large() {
    burr_plate([
        ["xx{connect=mz+y+,clabel=A,label_text=Ours | v2}x|x..", "...|x.."],
        ["x{connect=fy-z+,clabel=A}x"],
    ], $burr_bevel = 1);
    translate([0, 80, 0]) color("red") burr_piece("xx{connect=mz+y+,clabel=T}|xx");
}

module small(spare = 1) {
    burr_plate(concat(copies(spare, [tip]), [["ab|.c"]]));
}

module box() {
    difference() { packing_box([48, 48, 32], 4); for (i = [0:2]) cube(i); }
}
