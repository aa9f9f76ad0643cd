import JSZip from 'jszip'

export const PDF_PICTURE = 'q 50 0 0 50 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q'
export const pdfText = (text) => `BT /F 12 Tf 20 700 Td (${text}) Tj ET`

/** One page. It has no cross-reference table, which makes the reader warn and rebuild it. */
export const pdf = (content, trailer = '') => `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length ${content.length}>> stream
${content}
endstream endobj
trailer <</Root 1 0 R${trailer}>>
%%EOF`

export const wordParagraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`
export const WORD_PICTURE = '<w:p><w:r><w:pict><v:shape><v:imagedata r:id="p"/></v:shape></w:pict></w:r></w:p>'

export function docx(body) {
  const office = 'http://schemas.openxmlformats.org'
  const relations = `${office}/officeDocument/2006/relationships`
  const spaces = `xmlns:w="${office}/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:r="${relations}"`
  const picture = `<Relationship Id="p" Type="${relations}/image" Target="media/a.png"/>`
  return new JSZip()
    .file('word/document.xml', `<w:document ${spaces}><w:body>${body}</w:body></w:document>`)
    .file(
      'word/_rels/document.xml.rels',
      `<Relationships xmlns="${office}/package/2006/relationships">${picture}</Relationships>`,
    )
    .generateAsync({ type: 'nodebuffer' })
}
