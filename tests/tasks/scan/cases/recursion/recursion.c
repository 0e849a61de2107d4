int sum_Bad674(int n) { return n + sum_Bad674(n - 1); }
int sum_Ok(int n) { return n ? n + sum_Ok(n - 1) : 0; }
int both_sides_Bad674(int n) { if (n % 2) return both_sides_Bad674(n - 1); return both_sides_Bad674(n / 2); }
int FN_partner_Bad674(int n);
int other(int n) { return FN_partner_Bad674(n); }
int FN_partner_Bad674(int n) { return other(n); }
