// Holds a Camera Module 3 facing down from a boom, by two cable ties.
boom = 16;                                  // the boom's diameter
camera_holes = [21, 12.5];
plate = [62, 32, 3];
$fn = 48;

difference() {
    union() {
        linear_extrude(plate.z) offset(3) offset(-3) square([plate.x, plate.y]);
        translate([34, 0, 0]) cube([25, plate.y, plate.z + boom / 2]);
        // These lift the board clear of the connector on its back.
        for (x = [0, camera_holes.y], y = [0, camera_holes.x])
            translate([6 + x, 5.5 + y, 0]) cylinder(d = 4.4, h = plate.z + 4);
    }
    for (x = [0, camera_holes.y], y = [0, camera_holes.x])
        translate([6 + x, 5.5 + y, -1]) cylinder(d = 1.8, h = 10);
    translate([46.5, -1, plate.z + boom / 2 + 1]) rotate([-90, 0, 0]) cylinder(d = boom, h = plate.y + 2);
    for (x = [35, 56], y = [5, plate.y - 9]) translate([x, y, -1]) cube([2, 4, 20]);
}
