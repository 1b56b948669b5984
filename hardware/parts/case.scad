// A case for a Pi 4 or 5, with a half-size breadboard beside it and the lever connectors behind it.
part = "both";    // or "tray", or "lid"
inside = [150, 100, 52];
wall = 2.4;
pi_holes = [[0, 0], [58, 0], [0, 49], [58, 49]];
pi_at = [inside.x - 85 + 3.5 - 1, 3.5 + 1.5];   // the first hole; the USB sockets face the right wall
$fn = 48;

module rounded(size, height) linear_extrude(height) offset(wall) square([size.x, size.y]);

module tray() difference() {
    union() {
        difference() {
            translate([0, 0, -wall]) rounded(inside, inside.z + wall);
            cube(inside + [0, 0, 1]);
        }
        for (hole = pi_holes) translate(pi_at + hole) cylinder(d = 6, h = 5);
    }
    for (hole = pi_holes) translate(pi_at + hole) cylinder(d = 2.2, h = 6);
    translate([inside.x - 1, 2, 5]) cube([wall + 2, 55, 19]);                 // USB and Ethernet
    translate([pi_at.x + 1, -wall - 1, 3]) cube([56, wall + 2, 12]);          // power and HDMI
    for (lead = [0:8]) translate([14 + lead * 15, inside.y - 1, inside.z - 8]) {
        translate([-2.75, 0, 0]) cube([5.5, wall + 2, 9]);                    // a notch for each lead
        for (side = [-4, 2]) translate([side, 0, -9]) cube([2, wall + 2, 3.5]);   // and for its tie
    }
    for (strap = [25, inside.x - 25], side = [-11, 11])                       // ties for the stand
        translate([strap - 3, 75 + side, -wall - 1]) cube([6, 2.5, wall + 2]);
}

// It prints upside down, so it is mirrored here. Turned over, its vents lie above the Pi.
module lid() translate([inside.x, 0, 0]) mirror([1, 0, 0]) difference() {
    union() {
        rounded(inside, wall);
        translate([0.3, 0.3, wall]) linear_extrude(3) difference() {
            square([inside.x - 0.6, inside.y - 0.6]);
            translate([2, 2]) square([inside.x - 4.6, inside.y]);
        }
    }
    for (vent = [0:7]) translate([72 + vent * 9, 12, -1]) cube([3, 40, wall + 2]);
    translate([105, 62, -1]) cube([20, 2, wall + 2]);                         // the camera's ribbon
}

if (part != "lid") tray();
if (part != "tray") translate([0, -inside.y - 15, -wall]) lid();
