package com.example.expenses;

import java.io.File;
import java.io.IOException;
import org.apache.commons.io.FileUtils;

class ReceiptArchive {
    private final File root = new File("/var/expenses/receipts");

    byte[] load(String name) throws IOException {
        File receipt = new File(root, name);
        if (!receipt.getCanonicalFile().toPath().startsWith(root.getCanonicalFile().toPath())) {
            throw new IOException("no such receipt");
        }
        return FileUtils.readFileToByteArray(receipt);
    }
}
