package com.example.payments;

import jakarta.servlet.http.*;
import java.io.IOException;
import javax.xml.parsers.*;
import org.w3c.dom.Document;
import org.xml.sax.SAXException;

public class RemittanceServlet extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest req, HttpServletResponse resp) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
            factory.setNamespaceAware(true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            Document advice = factory.newDocumentBuilder().parse(req.getInputStream());
            resp.setIntHeader("X-Entries", advice.getElementsByTagName("Entry").getLength());
            resp.setStatus(HttpServletResponse.SC_ACCEPTED);
        } catch (ParserConfigurationException | SAXException e) {
            resp.sendError(HttpServletResponse.SC_BAD_REQUEST);
        }
    }
}
