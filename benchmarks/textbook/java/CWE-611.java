import java.io.*;
import javax.servlet.http.HttpServletRequest;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import org.w3c.dom.Document;

abstract class XmlInput {
    int invoiceLinesFlawed(HttpServletRequest request) throws Exception {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setNamespaceAware(true);
        Document invoice = factory.newDocumentBuilder().parse(request.getInputStream());
        return invoice.getElementsByTagName("line").getLength();
    }

    int invoiceLinesFixed(HttpServletRequest request) throws Exception {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setNamespaceAware(true);
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        Document invoice = factory.newDocumentBuilder().parse(request.getInputStream());
        return invoice.getElementsByTagName("line").getLength();
    }

    String feedTitleFlawed(InputStream uploaded) throws XMLStreamException {
        XMLInputFactory inputs = XMLInputFactory.newFactory();
        XMLStreamReader reader = inputs.createXMLStreamReader(uploaded);
        try {
            while (reader.hasNext()) {
                if (reader.next() == XMLStreamConstants.START_ELEMENT && "title".equals(reader.getLocalName())) {
                    return reader.getElementText();
                }
            }
            return "";
        } finally {
            reader.close();
        }
    }

    String feedTitleFixed(InputStream uploaded) throws XMLStreamException {
        XMLInputFactory inputs = XMLInputFactory.newFactory();
        inputs.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        inputs.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        XMLStreamReader reader = inputs.createXMLStreamReader(uploaded);
        try {
            while (reader.hasNext()) {
                if (reader.next() == XMLStreamConstants.START_ELEMENT && "title".equals(reader.getLocalName())) {
                    return reader.getElementText();
                }
            }
            return "";
        } finally {
            reader.close();
        }
    }
}
