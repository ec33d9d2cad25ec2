<instance><presentation format="XCSP 2.1" type="CSP"/>
<domains><domain name="D" nbValues="4">1..3 7</domain></domains>
<variables><variable name="size" domain="D"/><variable name="v" domain="D"/></variables>
<relations><relation name="R" arity="2" semantics="conflicts">1 2|7 *</relation></relations>
<constraints><constraint scope="size v" reference="R"/></constraints></instance>
