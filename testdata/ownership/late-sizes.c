// An array that is sized after the launch gets a fixed room, and the run stops if that is too little.
// RUN: weftc run %s --entry triangles --arg 4 --arg 1 --check -q | grep -x 20
// RUN: not weftc run %s --entry triangles --arg 2 --arg 9000000 --search off 2>&1 | FileCheck %s
int triangles(int n, int spacing) {
  int total = 0;
  for (int i = 1; i <= n; i++) {
    // CHECK: late-sizes.c:[[@LINE+1]]:{{.*}} a local array of over 64 MiB
    int row[i * spacing];
    for (int j = 0; j < i; j++) row[j * spacing] = j + 1;
    for (int j = i - 1; j >= 0; j--) total += row[j * spacing];
  }
  return total;
}
