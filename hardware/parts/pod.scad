// A button pod. Print it upside down, with no supports. All sizes are in millimetres.
hole = 24.5;      // 24.5 suits a 60 mm dome; 30 suits the umpire button
height = 68;      // clears a 60 mm button's microswitch and its connectors
top = 76;
base = 104;       // wide enough not to tip under a glancing slap
wall = 3;
cable = 5.5;
$fn = 72;

module shell() difference() {
    hull() {
        cylinder(d = base, h = 4);
        translate([0, 0, height - 4]) rotate_extrude() translate([top / 2 - 4, 0]) circle(4, $fn = 16);
    }
    translate([0, 0, -0.01]) cylinder(d1 = base - 2 * wall - 4, d2 = top - 2 * wall, h = height - 4);
    cylinder(d = hole, h = height + 1);
}

// The cable is tied to this rib, so a pull never reaches the connectors.
module strain_relief() translate([0, 6, 0]) rotate([90, 0, 0]) linear_extrude(3) difference() {
    polygon([[base / 2 - 20, 0], [base / 2 - 3, 0], [top / 2 - 2, height - 4], [base / 2 - 20, height - 4]]);
    for (up = [6, 14]) translate([base / 2 - 16, up]) square([4, 3]);
}

module pod() difference() {
    union() { shell(); strain_relief(); }
    hull() for (up = [0, cable]) translate([base / 2 - 10, 0, up]) rotate([0, 90, 0]) cylinder(d = cable, h = 12);
}

rotate([180, 0, 0]) pod();
