int triple(int x);
int triples(void);
int total(int n, const int *x);
