// Reverses a list in place and sums it, through loaded pointers and struct fields.
#include "../harness.h"

struct Node { short weight; struct Node *next; double *payload; };

KERNEL struct Node *kernel(struct Node *head, double *sum) {
  struct Node *reversed = 0;
  while (head) {
    struct Node *rest = head->next;
    if (head->payload) *sum += *head->payload * head->weight;
    head->next = reversed;
    reversed = head;
    head = rest;
  }
  return reversed;
}

int main(void) {
  static struct Node nodes[100];
  static double values[100];
  FILL(values, next_float());
  EACH_SIZE(100) {
    for (int i = 0; i < n; i++) nodes[i] = (struct Node){next() % 3, i ? &nodes[i - 1] : 0, i % 4 ? &values[i * 7 % 100] : 0};
    for (struct Node *node = kernel(n ? &nodes[n - 1] : 0, &values[7]); node; node = node->next) printf("%d ", (int)(node - nodes));
    printf("%a\n", values[7]);
  }
}
