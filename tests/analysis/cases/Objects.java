import java.util.function.IntSupplier;

class Objects {
    static int level;
    int left = 0; // stores initial
    int right;

    record Pair(
        int first, // stores first
        int second) {} // stores second

    class Inner {
        int peek() {
            return right; // sees right
        }
    }

    void setLeft(int value) {
        left = value; // stores left
    }

    void setRight(int value) {
        this.right = value; // stores right
        level = value; // stores level
    }

    static int fieldsAreToldApart() {
        Objects made = new Objects();
        int before = made.left; // sees initial
        made.setRight(1);
        int right = made.right; // sees right
        made.new Inner().peek();
        return level; // sees level
    }

    static int objectsAreToldApart() {
        Objects one = new Objects(), other = new Objects();
        one.setLeft(1);
        return other.left; // sees initial
    }

    static int aRecordKeepsItsComponents() {
        return new Pair(1, 2).second; // sees second
    }

    int aLambdaSeesWhatItCaptures() {
        int kept = 1; // stores kept
        left = 2; // stores two
        IntSupplier sum = () ->
            kept // sees kept
            + left; // sees two
        return sum.getAsInt();
    }

    static int elementsAreToldApart() {
        int[] both = {
            1, // stores one
            2}; // stores other
        return both[1]; // sees other
    }

    static void aHandlerSeesWhatIsThrown(Exception given) {
        try {
            throw given; // stores thrown
        } catch (Exception caught) { // sees thrown
        }
    }
}
