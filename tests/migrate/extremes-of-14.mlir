func @extremes(%a: vector<4xi1>, %b: vector<4xi8>, %c: vector<4xi64>, %d: vector<4xindex>) {
  %0 = vector.multi_reduction <maxsi>, %a [0] : vector<4xi1> to i1
  %1 = vector.multi_reduction <maxsi>, %b [0] : vector<4xi8> to i8
  %2 = vector.multi_reduction <minsi>, %b [0] : vector<4xi8> to i8
  %3 = vector.multi_reduction <maxsi>, %c [0] : vector<4xi64> to i64
  %4 = vector.multi_reduction <minsi>, %d [0] : vector<4xindex> to index
  %5 = vector.multi_reduction <minui>, %b [0] : vector<4xi8> to i8
  return
}
