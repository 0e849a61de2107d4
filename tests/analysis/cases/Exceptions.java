class Exceptions {
    static class Account { int balance, limit; }

    int aHandlerSeesWhatWasStoredBeforeEachThrow(Account a) {
        try {
            a.balance = 1;          // stores first
            a.limit = 1;            // stores other_field
            risky();
            a.balance = 2;          // stores second
            risky();
            a.balance = 3;          // stores last
        } catch (RuntimeException e) {
            return a.balance;       // sees first second
        }
        return 0;
    }

    int twoObjectsAreToldApart() {
        int[] a = new int[2], b = new int[2];
        a[0] = 1;                   // stores element
        a[1] = 2;                   // stores other_element
        b[0] = 3;                   // stores other_array
        return a[0];                // sees element
    }
}
