package com.example.expenses;

import java.io.File;
import java.io.IOException;
import org.apache.commons.io.FileUtils;

class ReceiptArchive {
    private final File root = new File("/var/expenses/receipts");

    byte[] load(String name) throws IOException {
        File receipt = new File(root, name);
        return FileUtils.readFileToByteArray(receipt);
    }
}
