NAME supply
ROWS
 N cost
 G demand
 L fuel
COLUMNS
 coal cost 20 demand 1
 coal fuel 2
 gas cost 30 demand 1
 gas fuel 1
RHS
 limits demand 100 fuel 190
BOUNDS
 UP most coal 90
ENDATA
